package sample.shop;

record Category(String name) {}
