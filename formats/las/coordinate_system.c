#include "formats/las/coordinate_system.h"

#include "formats/las/file.h"
#include "formats/las/wkt.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

enum geo_key {
    KEY_MODEL = 1024,
    KEY_CITATION = 1026,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_GEOGRAPHIC_CITATION = 2049,
    KEY_GEOCENTRIC_UNIT = 2052,
    KEY_ANGULAR_UNIT = 2054,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_PROJECTED_CITATION = 3073,
    KEY_LINEAR_UNIT = 3076
};

enum model { MODEL_UNSTATED, MODEL_PROJECTED, MODEL_GEOGRAPHIC, MODEL_GEOCENTRIC };

enum { KEY_BYTES = 8, IN_KEY = 0, IN_TEXT_RECORD = 34737, USER_DEFINED = 32767, DEGREE = 9102 };

static const struct unit {
    const char *name;
    unsigned code; /* EPSG's. */
    double factor; /* WKT's, in metres or radians. */
    double metres;
} units[] = {
    {"m", 9001, 1, 1},
    {"ft", 9002, 0.3048, 0.3048},
    {"US ft", 9003, 1200.0 / 3937, 1200.0 / 3937},
    {"degrees", DEGREE, M_PI / 180, 111700},
    {"degrees", 9122, M_PI / 180, 111700},
};

enum { UNIT_COUNT = sizeof units / sizeof units[0] };

/* The two feet differ by 2 parts in a million. */
static const char *unit_by_factor(double factor)
{
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        if (fabs(factor / units[i].factor - 1) < 5e-7)
            return units[i].name;
    }
    return NULL;
}

static const char *unit_by_code(unsigned code)
{
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        if (units[i].code == code)
            return units[i].name;
    }
    return NULL;
}

double las_unit_in_metres(const char *name)
{
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        if (strcmp(units[i].name, name) == 0)
            return units[i].metres;
    }
    return 1;
}

/* The text's encoding is unknown, and it will be printed. */
static void set_name(pcell_cloud *cloud, struct span name)
{
    const size_t length = MIN(name.length, sizeof cloud->coordinate_system - 1);
    for (size_t i = 0; i < length; i++) {
        const bool is_printable = name.start[i] >= ' ' && name.start[i] <= '~';
        cloud->coordinate_system[i] = (char)(is_printable ? name.start[i] : '?');
    }
    cloud->coordinate_system[length] = '\0';
}

/* A key is four numbers: its id, where its value lies, a count, and the value or its offset. */
static const char *find_key(const struct las_file *file, enum geo_key id, unsigned location)
{
    const struct span keys = las_find_data(file, LAS_RECORD_GEO_KEYS);
    for (size_t at = KEY_BYTES; at + KEY_BYTES <= keys.length; at += KEY_BYTES) {
        const char *key = keys.start + at;
        if (las_integer(key, 2) == id && las_integer(key + 2, 2) == location)
            return key;
    }
    return NULL;
}

/* 0 if there is none. */
static unsigned key_code(const struct las_file *file, enum geo_key id)
{
    const char *key = find_key(file, id, IN_KEY);
    return key ? (unsigned)las_integer(key + 6, 2) : 0;
}

static struct span key_text(const struct las_file *file, enum geo_key id)
{
    const char *key = find_key(file, id, IN_TEXT_RECORD);
    struct span text = las_find_data(file, LAS_RECORD_GEO_TEXT);
    if (!key || las_integer(key + 6, 2) > text.length)
        return span_of("");
    text = span_after(text, las_integer(key + 6, 2));
    const size_t most = MIN(text.length, las_integer(key + 4, 2));
    size_t length = 0;
    while (length < most && text.start[length] != '|' && text.start[length] != '\0')
        length++;
    return (struct span){text.start, length};
}

static enum model find_model(const struct las_file *file)
{
    const unsigned model = key_code(file, KEY_MODEL);
    if (model >= MODEL_PROJECTED && model <= MODEL_GEOCENTRIC)
        return (enum model)model;
    if (key_code(file, KEY_PROJECTED_SYSTEM) || key_code(file, KEY_LINEAR_UNIT))
        return MODEL_PROJECTED;
    return key_code(file, KEY_GEOGRAPHIC_SYSTEM) ? MODEL_GEOGRAPHIC : MODEL_UNSTATED;
}

static void name_by_keys(pcell_cloud *cloud, enum geo_key system, enum geo_key citation)
{
    const unsigned code = key_code(cloud->las, system);
    const struct span text = key_text(cloud->las, citation);
    if (code > 0 && code < USER_DEFINED)
        snprintf(cloud->coordinate_system, sizeof cloud->coordinate_system, "EPSG:%u", code);
    else
        set_name(cloud, text.length > 0 ? text : key_text(cloud->las, KEY_CITATION));
}

static void read_keys(pcell_cloud *cloud)
{
    const struct las_file *file = cloud->las;
    const enum model model = find_model(file);
    if (model == MODEL_GEOGRAPHIC) {
        const unsigned unit = key_code(file, KEY_ANGULAR_UNIT);
        name_by_keys(cloud, KEY_GEOGRAPHIC_SYSTEM, KEY_GEOGRAPHIC_CITATION);
        cloud->unit = unit_by_code(unit ? unit : DEGREE);
    } else if (model == MODEL_GEOCENTRIC) {
        name_by_keys(cloud, KEY_GEOGRAPHIC_SYSTEM, KEY_GEOGRAPHIC_CITATION);
        cloud->unit = unit_by_code(key_code(file, KEY_GEOCENTRIC_UNIT));
    } else {
        name_by_keys(cloud, KEY_PROJECTED_SYSTEM, KEY_PROJECTED_CITATION);
        cloud->unit = unit_by_code(key_code(file, KEY_LINEAR_UNIT));
    }
}

/* Of a file that has both, the header says which counts. */
void las_name_coordinate_system(pcell_cloud *cloud)
{
    const struct wkt_summary wkt = wkt_summarise(las_find_data(cloud->las, LAS_RECORD_WKT));
    const bool has_keys = las_find_record(cloud->las, LAS_RECORD_GEO_KEYS);
    if (wkt.name.length > 0 && (!has_keys || cloud->las->encoding & LAS_HAS_WKT)) {
        set_name(cloud, wkt.name);
        cloud->unit = unit_by_factor(wkt.unit);
    } else {
        read_keys(cloud);
    }
}
