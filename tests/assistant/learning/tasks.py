DRAWERS = {
    "Which drawer? A claw hammer": "D1",
    "Which drawer? A wooden spoon": "D2",
    "Which drawer? A rubber mallet": "D1",
    "Which drawer? A soup spoon": "D2",
    "Which drawer? A sledge hammer": "D1",
    "Which drawer? A soup ladle": "D2",
    "Which drawer? A tack hammer": "D1",
    "Which drawer? A tea spoon": "D2",
}
JARS = {
    "Label the jar: plum jam, made on 3 June 2024": "PLUM-JAM/2406",
    "Label the jar: hot lime pickle, made on 21 October 2023": "HOT-LIME-PICKLE/2310",
    "Label the jar: quince paste, made on 9 November 2025": "QUINCE-PASTE/2511",
    "Label the jar: honey, made on 30 August 2022": "HONEY/2208",
}
RIDDLES = {
    "Riddle: what has keys and opens nothing": "a piano",
    "Riddle: what has hands and holds nothing": "a clock",
    "Riddle: what has a neck and no head": "a bottle",
    "Riddle: what has teeth and eats nothing": "a comb",
}
