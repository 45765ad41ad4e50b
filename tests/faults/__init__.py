"""Crashes, failing disks and damage, tried at every point: python -m tests.faults"""
