package dev.heapglass.api;

/** Commands to paste, for the server at {@code url}. They name the token's variable, never the token. */
record Curl(String url, boolean needsToken) {
    /** For the address that the client used, which a tunnel or a container makes differ from ours. */
    Curl asSeenBy(Call call) {
        String scheme = url.substring(0, url.indexOf(':'));
        return call.header("host")
                .filter(host -> host.matches("[\\w.:\\[\\]-]+"))
                .map(host -> new Curl(scheme + "://" + host, needsToken))
                .orElse(this);
    }

    /** {@code options} is empty or ends in a space. */
    String command(String options, String target) {
        String token = needsToken ? "-H \"Authorization: Bearer $TOKEN\" " : "";
        return "curl " + token + options + "'" + (url + target).replace("'", "%27") + "'";
    }
}
