package sample.shop;

import java.util.List;

record Product(int id, String name, String description, long cents, Category category, List<String> tags) {}
