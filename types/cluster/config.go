package cluster

import (
	"fmt"

	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// FieldSpec describes one setting. AutoFill is empty or an AutoFill constant.
type FieldSpec struct {
	Name         string         `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Type         FieldType      `json:"type,omitempty,omitzero" toml:"type,omitempty" protobuf:"varint,2,opt,name=type,proto3"`
	Title        string         `json:"title,omitempty" toml:"title,omitempty" protobuf:"bytes,3,opt,name=title,proto3"`
	Prompt       string         `json:"prompt,omitempty" toml:"prompt,omitempty" protobuf:"bytes,4,opt,name=prompt,proto3"`
	DefaultValue string         `json:"default_value,omitempty" toml:"default_value,omitempty" protobuf:"bytes,5,opt,name=default_value,proto3"`
	AutoFill     string         `json:"auto_fill,omitempty" toml:"auto_fill,omitempty" protobuf:"bytes,6,opt,name=auto_fill,proto3"`
	Attrs        opbits.Attr    `json:"attrs,omitempty,omitzero" toml:"attrs,omitempty" protobuf:"varint,7,opt,name=attrs,proto3"`
	Enums        []*FieldChoice `json:"enums,omitempty" toml:"enums,omitempty" protobuf:"bytes,13,rep,name=enums,proto3"`
	Validates    []*FieldRule   `json:"validates,omitempty" toml:"validates,omitempty" protobuf:"bytes,14,rep,name=validates,proto3"`
	Description  string         `json:"description,omitempty" toml:"description,omitempty" protobuf:"bytes,15,opt,name=description,proto3"`
}

// FieldChoice is one option of a FieldSelect: Key is stored and Value is displayed.
type FieldChoice struct {
	Key   string `json:"key,omitempty" toml:"key,omitempty" protobuf:"bytes,1,opt,name=key,proto3"`
	Value string `json:"value,omitempty" toml:"value,omitempty" protobuf:"bytes,2,opt,name=value,proto3"`
}

// FieldRule is a regular expression, Expr, that must match a substring of a value.
// Anchor it to match the whole value. Hint is the error message for a mismatch.
type FieldRule struct {
	Name string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Expr string `json:"expr,omitempty" toml:"expr,omitempty" protobuf:"bytes,2,opt,name=expr,proto3"`
	Hint string `json:"hint,omitempty" toml:"hint,omitempty" protobuf:"bytes,3,opt,name=hint,proto3"`
}

// FieldType selects the input control of a setting.
type FieldType int32

// FieldValue is one setting. Its value may be a password, so it is masked when
// printed or logged.
type FieldValue struct {
	Name  string       `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Type  FieldType    `json:"type,omitempty,omitzero" toml:"type,omitempty" protobuf:"varint,2,opt,name=type,proto3"`
	Value SecretString `json:"value,omitempty" toml:"value,omitempty" protobuf:"bytes,3,opt,name=value,proto3"`
	Attrs opbits.Attr  `json:"attrs,omitempty,omitzero" toml:"attrs,omitempty" protobuf:"varint,7,opt,name=attrs,proto3"`
}

// Config holds the settings for a ConfigSpec.
type Config struct {
	Name    string        `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Version string        `json:"version,omitempty" toml:"version,omitempty" protobuf:"bytes,2,opt,name=version,proto3"`
	Fields  []*FieldValue `json:"fields,omitempty" toml:"fields,omitempty" protobuf:"bytes,3,rep,name=fields,proto3"`
	Created int64         `json:"created,omitempty,omitzero" toml:"created,omitempty" protobuf:"varint,4,opt,name=created,proto3"`
	Updated int64         `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,5,opt,name=updated,proto3"`
}

// ConfigSpec describes the settings that a component, such as a zone driver, accepts.
type ConfigSpec struct {
	Name    string       `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Version string       `json:"version,omitempty" toml:"version,omitempty" protobuf:"bytes,2,opt,name=version,proto3"`
	Fields  []*FieldSpec `json:"fields,omitempty" toml:"fields,omitempty" protobuf:"bytes,3,rep,name=fields,proto3"`
}

// The types of setting.
const (
	FieldUnspecified        FieldType = 0
	FieldString             FieldType = 1
	FieldSelect             FieldType = 2
	FieldText               FieldType = 300
	FieldTextJSON           FieldType = 301
	FieldTextTOML           FieldType = 302
	FieldTextYAML           FieldType = 303
	FieldTextINI            FieldType = 304
	FieldTextJavaProperties FieldType = 305
	FieldTextMarkdown       FieldType = 306
	FieldAuthCert           FieldType = 900
)

var fieldTypeNames = map[FieldType]string{
	FieldUnspecified: "UnSpec", FieldString: "String", FieldSelect: "Select", FieldText: "Text",
	FieldTextJSON: "TextJSON", FieldTextTOML: "TextTOML", FieldTextYAML: "TextYAML", FieldTextINI: "TextINI",
	FieldTextJavaProperties: "TextJavaProperties", FieldTextMarkdown: "TextMarkdown", FieldAuthCert: "AuthCert",
}

// String returns the name in the .proto file, or the number if it has none.
func (t FieldType) String() string {
	if name, ok := fieldTypeNames[t]; ok {
		return name
	}
	return fmt.Sprint(int32(t))
}

// Key returns the name.
func (v FieldValue) Key() string { return v.Name }

// Value returns the named setting, or "".
func (c *Config) Value(name string) string {
	if c != nil {
		if field, found := keyed.Get(c.Fields, name); found {
			return string(field.Value)
		}
	}
	return ""
}
