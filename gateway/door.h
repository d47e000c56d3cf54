/* door.h: who may come in to a gateway, judged by origin and by address. */
#pragma once

#include "common/os/settings.h"

typedef struct {
    Texts origins;         /* of other sites whose pages may connect */
    Texts trusted_proxies; /* networks whose X-Forwarded-For is believed */
    Texts exempt;          /* networks that the limits by address skip */
    uint32_t per_address;  /* open connections */
    uint32_t per_address_per_s;
} DoorSettings;
