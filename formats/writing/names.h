/* Making a field's name safe for the header that it goes into. */
#ifndef FORMATS_WRITING_NAMES_H
#define FORMATS_WRITING_NAMES_H

enum { LONGEST_NAME = 128, NAME_BYTES = LONGEST_NAME + 64 /* With room for every suffix. */ };

enum name_form {
    NAMES_AS_WORDS,      /* One word of ASCII. */
    NAMES_AS_TEXT,       /* One line of UTF-8. */
    NAMES_AS_CELLS,      /* That, and nothing that would be taken for a number or a formula. */
    NAMES_AS_PLAIN_CELLS /* That, and nothing that would need quotes. */
};

/* Copies about LONGEST_NAME bytes at most, with '_' for each that the naming does not allow. */
void name_copy(char copy[NAME_BYTES], const char *name, enum name_form naming);

#endif
