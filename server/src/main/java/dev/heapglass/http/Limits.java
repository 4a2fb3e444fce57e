package dev.heapglass.http;

/** What clients may take from the host. */
final class Limits {
    /** Connections that the kernel holds until they are accepted. */
    static final int BACKLOG = 1024;
    /** Past this, the oldest connection that is not being answered, or does not read, makes room. */
    static final int CONNECTIONS = 128;
    /** Handlers that may wait for a walk at once. Further requests queue. */
    static final int HANDLERS = 16;
    /** Handlers of requests that never wait for a walk. */
    static final int QUICK_HANDLERS = 4;

    static final int REQUEST_LINE_BYTES = 4 * 1024;
    static final int HEADER_BYTES = 16 * 1024;
    /** For all request bodies in progress together. A histogram of 100,000 classes has about 10 MB. */
    static final int BODY_BYTES = 32 * 1024 * 1024;

    /** Of a reply, in the kernel, whose memory a container counts as the host's. */
    static final int SOCKET_BYTES = 128 * 1024;

    /** From connecting to the end of the headers. */
    static final int HEAD_SECONDS = 10;
    /** From then to the end of the body. */
    static final int BODY_SECONDS = 60;
    /** For a client to take the next chunk of its reply. */
    static final int WRITE_SECONDS = 30;
    /** The same, while others wait for its connection or its handler. */
    static final int CROWDED_WRITE_MILLIS = 500;
    /** For a client to stop sending and read a refusal; closing on unread input would reset the connection. */
    static final int LINGER_SECONDS = 2;

    private Limits() {}
}
