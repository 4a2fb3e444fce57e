package dev.heapglass.hotspot;

/**
 * Where an instance of one class keeps its references, and how large it is. Holds no class.
 *
 * @param instanceBytes the size with padding; for mirrors and stack chunks, of the fixed part
 * @param referenceOffsets ascending, inherited fields included; without {@code Reference.referent} and {@code discovered}
 */
@SuppressWarnings("ArrayRecordComponent") // Read once per object: a list of boxes would not do.
public record Shape(int instanceBytes, int[] referenceOffsets) {}
