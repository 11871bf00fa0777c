#include "formats/input.h"

#include "support/memory.h"
#include "support/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 128 << 10,
    LARGEST_READ = 256 << 10, /* It stays in the cache, however large the buffer has grown. */
    PREVIEW_BYTES = 2 * LONGEST_LINE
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
    input->part.count = 1;
    struct stat file;
    if (input->descriptor < 0 || fstat(input->descriptor, &file) != 0)
        return FAIL_IN_FILE(input, "cannot open it: %s", strerror(errno));
    if (S_ISDIR(file.st_mode))
        return FAIL_IN_FILE(input, "it is a folder, not a file");
    input->size_known = S_ISREG(file.st_mode);
    input->file_bytes = input->size_known ? (uint64_t)file.st_size : 0;
    input->unread_bytes = input->file_bytes;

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

static pcell_status fail_to_read(const struct input *input)
{
    return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot read it: %s", input->path, strerror(errno));
}

static pcell_status read_more(struct input *input)
{
    TRY(make_room(input));
    const size_t held = input->waiting.length;
    size_t room = MIN(input->capacity - held, LARGEST_READ);
    if (input->run_bytes > 0)
        room = (size_t)MIN(room, input->run_bytes);
    const ssize_t result = read(input->descriptor, input->buffer + held, room);
    if (result < 0 && errno == EINTR)
        return PCELL_OK;
    if (result < 0)
        return fail_to_read(input);

    const size_t bytes = (size_t)result;
    input->ended = bytes == 0;
    input->waiting.length += bytes;
    input->run_bytes -= MIN(bytes, input->run_bytes);
    if (bytes > input->unread_bytes)
        input->size_known = false;
    else
        input->unread_bytes -= bytes;
    return progress_report("reading", input->file_bytes - input->unread_bytes, input->file_bytes);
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

static pcell_status seek_past_buffer(struct input *input, uint64_t bytes)
{
    if (lseek(input->descriptor, (off_t)bytes, SEEK_CUR) < 0)
        return fail_to_read(input);
    input->unread_bytes -= bytes;
    input_consume(input, input->waiting.length);
    return PCELL_OK;
}

pcell_status input_skip(struct input *input, uint64_t bytes)
{
    if (input->size_known && bytes > input->waiting.length && bytes <= input_bytes_left(input))
        return seek_past_buffer(input, bytes - input->waiting.length);
    while (bytes > 0) {
        struct span shown;
        TRY(input_require(input, 1, &shown));
        const size_t step = shown.length < bytes ? shown.length : (size_t)bytes;
        input_consume(input, step);
        bytes -= step;
    }
    return PCELL_OK;
}

static uint64_t first_row_of_part(uint64_t rows, size_t part, size_t parts)
{
    __extension__ const unsigned __int128 product = (unsigned __int128)rows * part;
    return (uint64_t)(product / parts);
}

struct row_run input_take_part(struct input *input, uint64_t rows)
{
    struct input_part *part = &input->part;
    part->is_taken = true;
    part->file_rows = rows;
    const uint64_t first = first_row_of_part(rows, part->index, part->count);
    const uint64_t end = first_row_of_part(rows, part->index + 1, part->count);
    return (struct row_run){first, end - first, rows - end};
}

pcell_status input_enter_run(struct input *input, struct row_run run, uint64_t row_bytes)
{
    TRY(input_skip(input, run.before * row_bytes));
    const uint64_t bytes = run.count * row_bytes;
    input->run_bytes = bytes - MIN(bytes, input->waiting.length);
    return PCELL_OK;
}

pcell_status input_leave_run(struct input *input, struct row_run run, uint64_t row_bytes)
{
    return input_skip(input, run.after * row_bytes);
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

/* The buffer starts with the byte order mark, from which iconv() takes the order. */
static pcell_status decode_utf16(const struct input *input, char *to, size_t *room)
{
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot decode UTF-16: %s", input->path,
                    strerror(errno));
    char *from = input->buffer;
    size_t left = input->waiting.length;
    iconv(decoder, &from, &left, &to, room);
    iconv_close(decoder);
    if (left > 0)
        return FAIL_IN_FILE(input, "its UTF-16 text is damaged or cut short at byte %zu",
                            input->waiting.length - left);
    return PCELL_OK;
}

/* Puts the whole file in the buffer, as UTF-8. Two bytes become three at most. */
static pcell_status replace_utf16(struct input *input)
{
    struct span text;
    TRY(input_peek(input, SIZE_MAX, &text));
    const size_t capacity = text.length / 2 * 3;
    char *decoded = memory_resize(NULL, capacity, 1);
    if (!decoded)
        return PCELL_ERROR_MEMORY;
    size_t room = capacity;
    const pcell_status status = decode_utf16(input, decoded, &room);
    memory_free(input->buffer);
    input->buffer = decoded;
    input->capacity = capacity;
    input->waiting = (struct span){decoded, capacity - room};
    return status;
}

pcell_status input_begin_text(struct input *input)
{
    if (input->line_end)
        return PCELL_OK;
    struct span head;
    TRY(input_peek(input, FIRST_CAPACITY, &head));
    if (is_utf16(head))
        TRY(replace_utf16(input));
    input->waiting = without_byte_order_mark(input->waiting);
    input->line_end = find_line_end(input->waiting);
    return PCELL_OK;
}

pcell_status input_preview(struct input *input, struct input *preview)
{
    struct span head;
    TRY(input_begin_text(input));
    TRY(input_peek(input, PREVIEW_BYTES, &head));
    *preview = *input;
    preview->ended = true;
    const struct span lines = span_whole_lines(head);
    if (!input->ended && lines.length > 0)
        preview->waiting = lines;
    return PCELL_OK;
}

struct input input_of_text(struct span text)
{
    return (struct input){
        .path = "text", .ended = true, .line_end = find_line_end(text), .waiting = text};
}

pcell_status input_check_line_length(const struct input *input, size_t length)
{
    if (length > LONGEST_LINE)
        return FAIL_AT_LINE(input, "it is longer than %d bytes", LONGEST_LINE);
    return PCELL_OK;
}

static pcell_status next_line(struct input *input, struct span *line)
{
    input->line++;
    for (;;) {
        const struct span text = input->waiting;
        const char *end = memchr(text.start, input->line_end, text.length);
        const size_t length = end ? (size_t)(end - text.start) : text.length;
        TRY(input_check_line_length(input, length));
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
    TRY(input_begin_text(input));
    do {
        TRY(next_line(input, line));
    } while (line->length == 0 && (input->waiting.length > 0 || !input->ended));
    return PCELL_OK;
}
