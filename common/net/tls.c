#include "common/net/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

enum { RECORD_BYTES = 16384 };

struct TlsTrust {
    SSL_CTX *context;
    BIO_METHOD *wire;
};

struct Tls {
    SSL *ssl;
    bool established, key_is_wrong;
    Span unread;    /* of the wire, during tls_read */
    Bytes outgoing; /* for the wire */
    Bytes held;     /* until it is established */
    TlsKey key;
    TlsKeyFinder *find_key;
    const void *find_context;
    Error failure;
};

static const char *last_error(void) {
    unsigned long error = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    ERR_clear_error();
    return reason ? reason : "the other end closed the connection";
}

static int read_wire(BIO *wire, char *to, int room) {
    Span *unread = &((Tls *)BIO_get_data(wire))->unread;
    size_t size = MIN(unread->size, (size_t)room);
    if (size == 0) {
        BIO_set_retry_read(wire);
        return -1;
    }
    memcpy(to, unread->data, size);
    *unread = (Span){unread->data + size, unread->size - size};
    return (int)size;
}

static int write_wire(BIO *wire, const char *bytes, int size) {
    bytes_append(&((Tls *)BIO_get_data(wire))->outgoing, bytes, (size_t)size);
    return size;
}

static long control_wire(BIO *wire, int command, long number, void *pointer) {
    (void)wire;
    (void)number;
    (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

/* OpenSSL's own memory BIOs would copy and wipe every byte once more each way. */
static TlsTrust *create_trust(const SSL_METHOD *method) {
    TlsTrust *trust = NEW(TlsTrust, 1);
    *trust = (TlsTrust){SSL_CTX_new(method), BIO_meth_new(BIO_TYPE_SOURCE_SINK, "wire")};
    REQUIRE(trust->context && trust->wire);
    BIO_meth_set_read(trust->wire, read_wire);
    BIO_meth_set_write(trust->wire, write_wire);
    BIO_meth_set_ctrl(trust->wire, control_wire);
    return trust;
}

TlsTrust *tls_trust_create(const char *ca_file, bool skip_check, Error *error) {
    ERR_clear_error();
    TlsTrust *trust = create_trust(TLS_client_method());
    SSL_CTX_set_min_proto_version(trust->context, TLS1_2_VERSION);
    SSL_CTX_set_mode(trust->context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_options(trust->context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_verify(trust->context, skip_check ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
    if (!ca_file) {
        SSL_CTX_set_default_verify_paths(trust->context);
    } else if (!SSL_CTX_load_verify_locations(trust->context, ca_file, NULL)) {
        error_set(error, "cannot read certificates from %s: %s", ca_file, last_error());
        tls_trust_free(trust);
        return NULL;
    }
    return trust;
}

static unsigned offer_key(SSL *ssl, const char *hint, char *name, unsigned name_max,
                          unsigned char *bytes, unsigned bytes_max) {
    (void)hint;
    const TlsKey *key = &((Tls *)SSL_get_app_data(ssl))->key;
    REQUIRE(name_max >= sizeof key->name && bytes_max >= sizeof key->bytes);
    memcpy(name, key->name, sizeof key->name);
    memcpy(bytes, key->bytes, sizeof key->bytes);
    return sizeof key->bytes;
}

/* OpenSSL goes on with the first key that this gives, so the last name asked for is the one used.
 */
static unsigned look_up_key(SSL *ssl, const char *name, unsigned char *bytes, unsigned bytes_max) {
    Tls *tls = SSL_get_app_data(ssl);
    REQUIRE(bytes_max >= sizeof tls->key.bytes);
    text_copy(tls->key.name, sizeof tls->key.name, name);
    tls->find_key(tls->find_context, &tls->key);
    memcpy(bytes, tls->key.bytes, sizeof tls->key.bytes);
    return sizeof tls->key.bytes;
}

TlsTrust *tls_trust_keys(void) {
    TlsTrust *trust = create_trust(TLS_method());
    SSL_CTX *context = trust->context;
    REQUIRE(SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) &&
            SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") &&
            SSL_CTX_set_num_tickets(context, 0));
    SSL_CTX_clear_options(context, SSL_OP_ENABLE_MIDDLEBOX_COMPAT);
    SSL_CTX_set_psk_client_callback(context, offer_key);
    SSL_CTX_set_psk_server_callback(context, look_up_key);
    return trust;
}

void tls_trust_free(TlsTrust *trust) {
    if (!trust)
        return;
    SSL_CTX_free(trust->context);
    BIO_meth_free(trust->wire);
    free(trust);
}

static Tls *create(const TlsTrust *trust) {
    Tls *tls = NEW(Tls, 1);
    tls->ssl = SSL_new(trust->context);
    BIO *wire = BIO_new(trust->wire);
    REQUIRE(tls->ssl && wire);
    BIO_set_data(wire, tls);
    BIO_set_init(wire, 1);
    SSL_set_bio(tls->ssl, wire, wire);
    SSL_set_app_data(tls->ssl, tls);
    return tls;
}

Tls *tls_start(const TlsTrust *trust, const char *host) {
    Tls *tls = create(trust);
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls->ssl), host)) {
        REQUIRE(SSL_set1_host(tls->ssl, host));
        SSL_set_tlsext_host_name(tls->ssl, host);
    }
    (void)SSL_connect(tls->ssl);
    return tls;
}

Tls *tls_start_keyed(const TlsTrust *trust, TlsKey key) {
    Tls *tls = create(trust);
    tls->key = key;
    /* Or else a server could pass over the key, and show any certificate instead. */
    SSL_set_verify(tls->ssl, SSL_VERIFY_PEER, NULL);
    (void)SSL_connect(tls->ssl);
    return tls;
}

Tls *tls_accept_keyed(const TlsTrust *trust, TlsKeyFinder *find, const void *context) {
    Tls *tls = create(trust);
    tls->find_key = find;
    tls->find_context = context;
    SSL_set_accept_state(tls->ssl);
    return tls;
}

const char *tls_key_name(const Tls *tls) {
    return tls->key.name;
}

bool tls_key_is_wrong(const Tls *tls) {
    return tls->key_is_wrong;
}

bool tls_is_established(const Tls *tls) {
    return tls->established;
}

void tls_free(Tls *tls) {
    if (!tls)
        return;
    SSL_free(tls->ssl);
    LIST_FREE(&tls->outgoing);
    LIST_FREE(&tls->held);
    free(tls);
}

void tls_write(Tls *tls, Span plain) {
    if (!tls->established)
        bytes_append(&tls->held, plain.data, plain.size);
    else if (plain.size > 0)
        (void)SSL_write(tls->ssl, plain.data, (int)plain.size); /* memory takes it all */
}

static const char *describe_failure(Tls *tls) {
    /* Which of the two alerts a server sends for a wrong key depends on its OpenSSL. */
    int reason = ERR_GET_REASON(ERR_peek_error());
    tls->key_is_wrong = reason == SSL_R_BINDER_DOES_NOT_VERIFY ||
                        reason == SSL_R_SSLV3_ALERT_ILLEGAL_PARAMETER ||
                        reason == SSL_R_TLSV1_ALERT_DECRYPT_ERROR;
    long verified = SSL_get_verify_result(tls->ssl);
    if (verified != X509_V_OK && SSL_get_verify_mode(tls->ssl) != SSL_VERIFY_NONE)
        error_set(&tls->failure, "TLS: the certificate is not trusted: %s",
                  X509_verify_cert_error_string(verified));
    else
        error_set(&tls->failure, "TLS: %s", last_error());
    return tls->failure.text;
}

const char *tls_read(Tls *tls, Span wire, Span *plain) {
    static _Thread_local Bytes decrypted;
    ERR_clear_error();
    tls->unread = wire;
    /* On its own, so that a bad record just behind the handshake is not blamed on that. */
    int size = tls->established ? 1 : SSL_do_handshake(tls->ssl);
    if (size == 1 && !tls->established) {
        tls->established = true;
        tls_write(tls, span_of(&tls->held));
        LIST_FREE(&tls->held);
    }
    decrypted.count = 0;
    while (size > 0 && tls->unread.size > 0) { /* each read gives a whole record */
        LIST_RESERVE(&decrypted, decrypted.count + RECORD_BYTES);
        size = SSL_read(tls->ssl, decrypted.items + decrypted.count, RECORD_BYTES);
        decrypted.count += (size_t)MAX(size, 0);
    }
    *plain = span_of(&decrypted);
    tls->unread = (Span){0};
    bool well = size > 0 || SSL_get_error(tls->ssl, size) == SSL_ERROR_WANT_READ;
    return well ? NULL : describe_failure(tls);
}

Span tls_outgoing(Tls *tls) {
    Span encrypted = span_of(&tls->outgoing);
    tls->outgoing.count = 0;
    return encrypted;
}
