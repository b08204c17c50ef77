package dev.tideline.domain.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class OwnTypeTest {
    private static final int TYPES_BEFORE_THE_PREFIX = 28;

    @Test
    void aNewTypeTakesNoNameFromPublishers() {
        assertThat(Arrays.stream(OwnType.values()).map(OwnType::typeName))
                .filteredOn(name -> !name.startsWith(OwnType.RESERVED_PREFIX))
                .hasSize(TYPES_BEFORE_THE_PREFIX);
    }
}
