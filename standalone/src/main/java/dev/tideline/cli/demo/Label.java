package dev.tideline.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;

/** The shop's brands. Ids come from the names, so every run finds the same ones. */
enum Label {
    OUTDOOR("Outdoor", "Retail", List.of("tent", "stove", "lantern")),
    KITCHEN("Kitchen", "Retail", List.of("kettle", "skillet", "grinder")),
    TRADE("Trade supply", "Wholesale", List.of("crate", "tarpaulin", "rope"));

    final String brand;
    final String workspace;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> goods;

    Label(String brand, String workspace, List<String> goods) {
        this.brand = brand;
        this.workspace = workspace;
        this.goods = goods;
    }

    String brandId() {
        return UUID.nameUUIDFromBytes(brand.getBytes(UTF_8)).toString();
    }

    String workspaceId() {
        return UUID.nameUUIDFromBytes(workspace.getBytes(UTF_8)).toString();
    }
}
