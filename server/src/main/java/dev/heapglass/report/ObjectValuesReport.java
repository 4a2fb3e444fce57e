package dev.heapglass.report;

import dev.heapglass.values.Reading;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object's report, followed by its values. */
public record ObjectValuesReport(ObjectReport object, Reading values) implements GraphReport {
    public Map<String, @Nullable Object> json() {
        Map<String, @Nullable Object> members = Json.members(object);
        members.put("values", values);
        return members;
    }

    @Override
    public void print(Text text) {
        object.print(text);
        ValueText.print(text, values);
    }
}
