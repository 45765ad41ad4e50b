import msgspec

from assistant import ChatEvent, ForgetRequest, Question


def test_everything_that_crosses_the_facade_survives_json(assistant):
    assistant.remember("My tortoise is called Gus.")
    question = Question("What is my tortoise called?", "c")
    for event in assistant.ask(question):
        assert msgspec.json.decode(msgspec.json.encode(event), type=ChatEvent) == event
    request = ForgetRequest(matching="Gus")
    values = [question, request, assistant.plan_forgetting(request), assistant.status()]
    for value in [*values, *assistant.recall("Gus"), *assistant.conversations(), *assistant.sleep()]:
        assert msgspec.json.decode(msgspec.json.encode(value), type=type(value)) == value
