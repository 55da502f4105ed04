package dev.platen.publisher.guard;

import dev.platen.core.record.AppId;
import dev.platen.core.record.Json;
import dev.platen.core.record.Receipt;
import dev.platen.core.record.Result;
import java.util.List;
import java.util.Optional;

/**
 * What a run would do to one folder.
 *
 * @param before the folder's receipt, if it has one
 * @param after the result; absent for a removal
 */
public record Change(AppId app, String folder, Optional<Receipt> before, Optional<Result.Rendered> after) {

    /** The same only for the same output in place of the same published folder. */
    String fingerprint() {
        return Json.text(List.of(
                app, folder, before, after.map(result -> result.receipt().output())));
    }
}
