BUILD ?= build
CFLAGS ?= -O2 -g
FLAGS := -std=c11 -D_GNU_SOURCE -I. -Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno -MMD -MP
SOURCES := $(shell find proto common shard gateway loadtest -name '*.c')
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

all: $(OBJECTS)

$(BUILD)/%_avx2.o: FLAGS += -mavx2
$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -c $< -o $@

-include $(OBJECTS:.o=.d)
