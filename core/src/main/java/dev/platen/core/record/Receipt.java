package dev.platen.core.record;

import java.util.Map;
import java.util.Optional;

/**
 * What produced a folder. It holds no setting's value.
 *
 * @param folder where it was published; a copy of the folder elsewhere is not Platen's
 * @param commit the source commit of the run that wrote it
 * @param pins the commit of each {@code targetRevision} in the source repo
 * @param remotes what each reference to something outside the repo stood for
 * @param output the {@linkplain Folder#digest() digest} of the manifests
 */
public record Receipt(
        int version,
        String pipeline,
        AppId app,
        String folder,
        String revision,
        Optional<String> epoch,
        String commit,
        Map<String, String> tools,
        Map<String, String> pins,
        Map<String, String> remotes,
        String output) {

    public static final int VERSION = 1;
}
