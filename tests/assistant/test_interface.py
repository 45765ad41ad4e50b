import msgspec

from assistant import ChatEvent, ForgetRequest, Question


def test_everything_that_crosses_the_interface_survives_json(assistant):
    assistant.memory.remember("My tortoise is called Gus.")
    question = Question("What is my tortoise called?", "c")
    for event in assistant.chat.ask(question):
        assert msgspec.json.decode(msgspec.json.encode(event), type=ChatEvent) == event
    request = ForgetRequest(matching="Gus")
    values = [question, request, assistant.forgetting.plan(request), assistant.status()]
    for value in [*values, *assistant.memory.recall("Gus"), *assistant.chat.conversations(), *assistant.sleep.run()]:
        assert msgspec.json.decode(msgspec.json.encode(value), type=type(value)) == value
