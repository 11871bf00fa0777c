/* The help, written from the tables of commands and options. */
#include "cli/program.h"

#include <stdio.h>

static void print_row(const char *name, const char *operands, const char *text)
{
    char usage[64];
    snprintf(usage, sizeof usage, "%s %s", name, operands ? operands : "");
    printf("  %-23s %s\n", usage, text);
}

static void print_options(const char *title, const struct option *option)
{
    printf("\n%s:\n", title);
    for (; option->name; option++)
        print_row(option->name, option->placeholder, option->help);
}

static void print_commands(void)
{
    puts("Usage: pointcell COMMAND [FILES] [OPTIONS]\n\n"
         "Aligns point clouds, finds exact nearest neighbours and matches descriptors.\n"
         "'pointcell COMMAND --help' lists a command's options.\n\n"
         "Commands:");
    for (const struct command *const *command = commands; *command; command++)
        print_row((*command)->name, (*command)->operands, (*command)->summary);
}

void print_help(const struct command *command)
{
    if (command) {
        printf("Usage: pointcell %s %s%s[OPTIONS]\n\n  %s\n", command->name, command->operands,
               command->file_count > 0 ? " " : "", command->summary);
        if (command->options)
            print_options("Options", command->options);
    } else {
        print_commands();
    }
    print_options("Common options", common_options);
    puts("\nClouds are read from PLY, PCD, LAS, LAZ, OBJ, .npy, text (.xyz .txt .csv .tsv .pts),\n"
         "KITTI or 8-D .bin, and with --intrinsics from 16-bit depth PNGs. They are written\n"
         "as PLY, PCD, LAS, LAZ, .npy or text, by the name's extension.\n"
         "Vectors are also read from .fvecs, .bvecs, .ivecs and text tables (.csv .tsv .txt).\n"
         "Exit status: 0 success, 1 ran but did not converge, 2 bad usage or input,\n"
         "3 a device or the system failed.");
}
