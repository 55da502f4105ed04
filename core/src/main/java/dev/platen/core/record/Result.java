package dev.platen.core.record;

import java.util.List;
import java.util.Map;

/** The answer to a job. The first result per run and app counts. */
public sealed interface Result extends RunRecord {

    AppId app();

    /** The whole folder, byte for byte as it is to be committed, the receipt's file included. */
    record Rendered(String pipeline, String run, AppId app, Receipt receipt, Bundle files, List<String> warnings)
            implements Result {}

    /** {@code remotes} are the pins that the render had got to. */
    record Failed(String pipeline, String run, AppId app, Failure failure, Map<String, String> remotes)
            implements Result {}
}
