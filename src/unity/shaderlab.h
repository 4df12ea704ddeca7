/* A .shader file as ShaderLab describes it. Its programs are still tokens. */
#pragma once

#include "unity/token.h"

typedef enum {
    PROPERTY_FLOAT,
    PROPERTY_INT,
    PROPERTY_RANGE,
    PROPERTY_COLOR,
    PROPERTY_VECTOR,
    PROPERTY_TEXTURE,
} PropertyKind;

/* As in [Enum(Off, 0, On, 1)]. */
typedef struct {
    const char *name;
    Strings arguments;
} Attribute;

typedef struct {
    const char *name, *label;
    Origin origin;
    PropertyKind kind;
    ARRAY(Attribute) attributes;
    double value[4], least, most;
    const char *texture;
    Remarks remarks;
    Strings program_remarks; /* on the uniform that it fills */
} Property;

/* One argument of a command: a word or a number, or in brackets the name of a property. */
typedef struct {
    const char *text;
    bool is_property;
    Origin origin;
} Setting;

typedef struct {
    const char *name; /* as COMMANDS in shaderlab.c spell it */
    Origin origin;
    ARRAY(Setting) settings;
} Command;

typedef struct {
    const char *key, *value;
    Origin origin;
} Tag;

/* What a block passes on to those inside it. Of two commands or tags, the later holds. */
typedef struct Block {
    const struct Block *outer;
    ARRAY(Command) commands;
    ARRAY(Tag) tags;
    ARRAY(Span) includes;
} Block;

typedef enum { PASS_OWN, PASS_GRAB, PASS_USED, PASS_SURFACE } PassKind;

typedef struct {
    PassKind kind;
    Origin origin;
    const char *name; /* its own, that of the texture that it grabs into, or that of the pass that it uses */
    Block *block;
    Span program; /* NULLs without one */
    Remarks remarks;
} LabPass;

typedef struct {
    Origin origin;
    Block *block;
    ARRAY(LabPass) passes;
} SubShader;

typedef struct {
    const char *name, *fallback;
    Origin origin;
    ARRAY(Property) properties;
    ARRAY(SubShader) subshaders;
    Remarks remarks;
} Shader;

Shader *shaderlab_parse(Import *import, UnitySource source);

/* Each gives NULL if there is none. */
Property *shader_property(Import *import, const Shader *shader, const char *name);
const Attribute *property_attribute(const Property *property, const char *name);
const Command *block_command(const Block *block, const char *name);
const Tag *block_tag(const Block *block, const char *key);

/* Whether a tag is there, with one of some values. */
bool block_tag_in(const Block *block, const char *key, const char *values);
