"""Numba's typed containers, as plain ones."""


class List:
    def __new__(cls, items=()):
        return list(items)

    @staticmethod
    def empty_list(item_type):
        return []


class Dict:
    def __new__(cls):
        return {}

    @staticmethod
    def empty(key_type, value_type):
        return {}
