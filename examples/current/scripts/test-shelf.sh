#!/bin/sh
python3 -B -m doctest src/shelf.py && echo "shelf: ok"
