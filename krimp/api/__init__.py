"""The functions that users call: each checks its options, reads the data and runs a search."""

from krimp.base.pickles import forwarder

# Released pickles look for this class here.
__getattr__ = forwarder({"Counts": "krimp.api.patterns"})
