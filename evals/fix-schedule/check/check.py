import unittest

from schedule import free_slots, merge

DAY = (540, 1020)


class Schedule(unittest.TestCase):
    def test_merge(self):
        self.assertEqual(merge([]), [])
        self.assertEqual(merge([(0, 100), (10, 20)]), [(0, 100)])
        self.assertEqual(merge([(30, 40), (10, 20), (0, 10)]), [(0, 20), (30, 40)])

    def test_the_list_is_left_alone(self):
        spans = [(30, 40), (0, 10)]
        merge(spans)
        self.assertEqual(spans, [(30, 40), (0, 10)])

    def test_free_slots(self):
        self.assertEqual(free_slots([], DAY, 30), [DAY])
        self.assertEqual(free_slots([(570, 900), (600, 630)], DAY, 30), [(540, 570), (900, 1020)])
        self.assertEqual(free_slots([(560, 1000)], DAY, 30), [])

    def test_meetings_outside_the_day(self):
        self.assertEqual(free_slots([(400, 450), (1100, 1200)], DAY, 30), [DAY])
        self.assertEqual(free_slots([(500, 600), (1000, 1100)], DAY, 30), [(600, 1000)])


def tearDownModule():
    print("checked")
