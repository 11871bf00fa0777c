#include "formats/input.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 128 << 10,
    PREVIEW_BYTES = 1 << 20,
    LONGEST_LINE = 2 << 20 /* Room for 65,536 numbers with all their digits. */
};

void input_describe(const struct input *input, bool with_line, const char *format, ...)
{
    char cause[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (with_line)
        error_describe("%s: line %zu: %s", input->path, input->line, cause);
    else
        error_describe("%s: %s", input->path, cause);
}

pcell_status input_open(struct input *input, const char *path)
{
    *input = (struct input){.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC)};
    struct stat file;
    if (input->descriptor < 0 || fstat(input->descriptor, &file) != 0)
        return FAIL_IN_FILE(input, "cannot open it: %s", strerror(errno));
    if (S_ISDIR(file.st_mode))
        return FAIL_IN_FILE(input, "it is a folder, not a file");
    input->size_known = S_ISREG(file.st_mode);
    input->unread_bytes = (uint64_t)file.st_size;

    input->buffer = memory_resize(NULL, FIRST_CAPACITY, 1);
    if (!input->buffer)
        return PCELL_ERROR_MEMORY;
    input->capacity = FIRST_CAPACITY;
    input->waiting.start = input->buffer;
    return PCELL_OK;
}

void input_close(struct input *input)
{
    if (input->descriptor >= 0)
        close(input->descriptor);
    memory_free(input->buffer);
}

/* The buffer grows only when real data has filled it, never on a header's word. */
static pcell_status make_room(struct input *input)
{
    if (input->waiting.start != input->buffer)
        memmove(input->buffer, input->waiting.start, input->waiting.length);
    if (input->waiting.length == input->capacity) {
        char *larger = memory_resize(input->buffer, input->capacity, 2);
        if (!larger)
            return PCELL_ERROR_MEMORY;
        input->buffer = larger;
        input->capacity *= 2;
    }
    input->waiting.start = input->buffer;
    return PCELL_OK;
}

static pcell_status read_more(struct input *input)
{
    TRY(make_room(input));
    const size_t held = input->waiting.length;
    const ssize_t result = read(input->descriptor, input->buffer + held, input->capacity - held);
    if (result < 0 && errno == EINTR)
        return PCELL_OK;
    if (result < 0)
        return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot read it: %s", input->path, strerror(errno));

    const size_t bytes = (size_t)result;
    input->ended = bytes == 0;
    input->waiting.length += bytes;
    if (bytes > input->unread_bytes)
        input->size_known = false;
    else
        input->unread_bytes -= bytes;
    return PCELL_OK;
}

pcell_status input_peek(struct input *input, size_t wanted, struct span *bytes)
{
    while (input->waiting.length < wanted && !input->ended)
        TRY(read_more(input));
    *bytes = input->waiting;
    return PCELL_OK;
}

pcell_status input_require(struct input *input, size_t wanted, struct span *bytes)
{
    if (wanted <= input_bytes_left(input)) {
        TRY(input_peek(input, wanted, bytes));
        if (bytes->length >= wanted)
            return PCELL_OK;
    }
    return FAIL_IN_FILE(input, "it is truncated: the data end before the header says they do");
}

void input_consume(struct input *input, size_t bytes)
{
    input->waiting = span_after(input->waiting, bytes);
}

pcell_status input_skip(struct input *input, uint64_t bytes)
{
    while (bytes > 0) {
        struct span shown;
        TRY(input_require(input, 1, &shown));
        const size_t step = shown.length < bytes ? shown.length : (size_t)bytes;
        input_consume(input, step);
        bytes -= step;
    }
    return PCELL_OK;
}

pcell_status input_preview(struct input *input, struct input *preview)
{
    struct span head;
    TRY(input_peek(input, PREVIEW_BYTES, &head));
    *preview = *input;
    preview->ended = true;
    return PCELL_OK;
}

uint64_t input_bytes_left(const struct input *input)
{
    return input->size_known ? input->unread_bytes + input->waiting.length : UINT64_MAX;
}

struct span without_byte_order_mark(struct span text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return span_starts_with(text, mark) ? span_after(text, strlen(mark)) : text;
}

bool is_utf16(struct span text)
{
    return span_starts_with(text, "\xFF\xFE") || span_starts_with(text, "\xFE\xFF");
}

/* Only a file whose first line ends in a bare CR is split at CRs. In any other, the CR of a CRLF
 * is trimmed as a blank, so that a line never takes a byte of the binary data after it. */
static char find_line_end(struct span head)
{
    const char *feed = memchr(head.start, '\n', head.length);
    if (feed)
        head = span_trim((struct span){head.start, (size_t)(feed - head.start)});
    return span_contains(head, '\r') ? '\r' : '\n';
}

static pcell_status begin_text(struct input *input)
{
    struct span head;
    TRY(input_peek(input, FIRST_CAPACITY, &head));
    if (is_utf16(head))
        return FAIL_IN_FILE(input, UTF16_REFUSAL);
    input->waiting = without_byte_order_mark(head);
    input->line_end = find_line_end(input->waiting);
    return PCELL_OK;
}

static pcell_status next_line(struct input *input, struct span *line)
{
    input->line++;
    for (;;) {
        const struct span text = input->waiting;
        const char *end = memchr(text.start, input->line_end, text.length);
        const size_t length = end ? (size_t)(end - text.start) : text.length;
        if (length > LONGEST_LINE)
            return FAIL_AT_LINE(input, "it is longer than %d bytes", LONGEST_LINE);
        if (end || input->ended) {
            input_consume(input, end ? length + 1 : length);
            *line = span_trim((struct span){text.start, length});
            return PCELL_OK;
        }
        TRY(read_more(input));
    }
}

pcell_status input_line(struct input *input, struct span *line)
{
    if (!input->line_end)
        TRY(begin_text(input));
    do {
        TRY(next_line(input, line));
    } while (line->length == 0 && (input->waiting.length > 0 || !input->ended));
    return PCELL_OK;
}
