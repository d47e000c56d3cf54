/* tls.h: TLS as a filter between plain bytes and those on the wire: a client that checks a
 * certificate, or either end of a connection whose two ends share a key. */
#pragma once

#include "common/text/error.h"

/* Which servers are trusted. One may serve many threads, and must outlive its connections. */
typedef struct TlsTrust TlsTrust;

/* A null `ca_file` means the system's authorities. Null on failure. */
TlsTrust *tls_trust_create(const char *ca_file, bool skip_check, Error *error);
/* Trusts no certificate at all, and speaks only TLS 1.3. */
TlsTrust *tls_trust_keys(void);
void tls_trust_free(TlsTrust *trust);

typedef struct Tls Tls;

/* The certificate must name `host`. */
Tls *tls_start(const TlsTrust *trust, const char *host);
void tls_free(Tls *tls);

typedef struct {
    char name[32]; /* which is sent in the clear */
    uint8_t bytes[32];
} TlsKey;

Tls *tls_start_keyed(const TlsTrust *trust, TlsKey key);
/* `find` fills in the bytes of the key that the client has named. */
typedef void TlsKeyFinder(const void *context, TlsKey *key);
Tls *tls_accept_keyed(const TlsTrust *trust, TlsKeyFinder *find, const void *context);
const char *tls_key_name(const Tls *tls);
/* Whether the handshake failed because the two ends hold different keys. */
bool tls_key_is_wrong(const Tls *tls);

/* Whether the handshake was completed, whatever has happened since. */
bool tls_is_established(const Tls *tls);

/* Nothing of it goes out before the other end has proved itself. */
void tls_write(Tls *tls, Span plain);
/* Null if all is well, or else why the connection is over. `plain` holds what came before that,
 * until this thread's next read. */
const char *tls_read(Tls *tls, Span wire, Span *plain);
/* What to put on the wire, after either. It lasts until the next call for this Tls. */
Span tls_outgoing(Tls *tls);
