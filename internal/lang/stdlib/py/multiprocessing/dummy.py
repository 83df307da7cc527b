"""The stand-in for processes, with arguments that are not copied."""

# ruff: noqa: F401
from multiprocessing import Lock, Manager, Queue
from multiprocessing import ThreadPool as Pool
from threading import Thread as Process
