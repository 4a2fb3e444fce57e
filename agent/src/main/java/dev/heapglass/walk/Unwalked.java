package dev.heapglass.walk;

/** Marks the ways from the heap into a walk's own working state. A walk neither counts nor follows such an object. */
interface Unwalked {}
