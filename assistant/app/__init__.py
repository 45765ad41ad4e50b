"""The interface that front ends use, and the objects that put the layers below behind it."""
