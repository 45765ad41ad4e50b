"""The interface that front ends use, and the objects that implement it with the layers below."""
