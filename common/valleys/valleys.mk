# What reading a valley's file needs, for the tool that packs one for the browser.
%/pack_valley: PACK_VALLEY += common/valleys/keys.c proto/sheep_rules.c proto/hand.c \
                              $(addprefix common/sim/,valley_fault.c plan.c plan_fault.c goal.c)
