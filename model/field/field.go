// Package field ties variables to command-line flags in both directions, so
// that the code which reads a flag and the code which writes it cannot disagree.
package field

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Flag is one flag of a command line.
type Flag struct {
	// Name has no dashes. Value stands for the flag's value in help, and is empty for a switch.
	Name, Value, Help string
	// Common marks the flags that the short help describes.
	Common bool
	// Variant marks another form of the flag before it, which the short help leaves out.
	Variant bool
	// Words are the fixed values that it takes, for a shell to complete.
	Words []string
	Set   func(value string) error
}

// A Field is a variable with the flags that set it. Most have one flag.
type Field struct {
	Flags []Flag
	// Args returns the flags that give the variable's value, unquoted. The default value needs none.
	Args func() []string
	// Reset gives the variable its default value.
	Reset func()
}

// Common returns the field with its flags marked for the short help.
func (f Field) Common() Field {
	for i := range f.Flags {
		f.Flags[i].Common = true
	}
	return f
}

// WithWords returns the field with fixed values that its flags take.
func WithWords[T ~string](f Field, words ...T) Field {
	for i := range f.Flags {
		for _, word := range words {
			f.Flags[i].Words = append(f.Flags[i].Words, string(word))
		}
	}
	return f
}

// New returns a field with one flag. Usage is the flag's name and a placeholder for its value, as in "time FROM:TO".
// Values returns the value for each time that the flag must be given.
func New[T any](variable *T, usage, help string, set func(string) error, values func() []string) Field {
	name, placeholder, _ := strings.Cut(usage, " ")
	return Field{
		Flags: []Flag{{Name: name, Value: placeholder, Help: help, Set: set}},
		Reset: func() { *variable = *new(T) },
		Args: func() (args []string) {
			for _, value := range values() {
				args = append(args, Arg(name, value))
			}
			return args
		},
	}
}

// Arg writes a flag with its value. The equals sign keeps a value that starts with a dash from being read as a flag.
func Arg(name, value string) string { return Dashed(name) + "=" + value }

// Dashed writes the name of a flag with its dashes.
func Dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// Given returns the values of a flag that is left out when its text is empty.
func Given(text string) []string { return unless(text, "") }

// unless returns value, or nothing if it is empty or the default.
func unless(value, standard string) []string {
	if value == "" || value == standard {
		return nil
	}
	return []string{value}
}

// Text is a field that takes any text.
func Text(variable *string, usage, help string) Field {
	set := func(value string) error {
		*variable = value
		return nil
	}
	return New(variable, usage, help, set, func() []string { return Given(*variable) })
}

// Choice is a field that takes one of a few words. The first is the default, and the zero value means it too.
func Choice[T ~string](variable *T, usage, help string, choices ...T) Field {
	set := func(value string) error {
		if !slices.Contains(choices, T(value)) {
			return fmt.Errorf("it must be one of %v", choices)
		}
		*variable = T(value)
		return nil
	}
	return WithWords(New(variable, usage, help, set, func() []string { return unless(string(*variable), string(choices[0])) }), choices...)
}

// Switch is a field whose flag takes no value.
func Switch(variable *bool, name, help string) Field {
	f := New(variable, name, help, func(value string) (err error) {
		*variable, err = strconv.ParseBool(value)
		return err
	}, nil)
	f.Args = func() []string {
		if *variable {
			return []string{Dashed(name)}
		}
		return nil
	}
	return f
}

// Number is a field that takes a whole number.
func Number(variable *int, usage, help string) Field {
	set := func(value string) (err error) {
		if *variable, err = strconv.Atoi(value); err != nil {
			return errors.New("it needs a whole number")
		}
		return nil
	}
	return New(variable, usage, help, set, func() []string { return unless(strconv.Itoa(*variable), "0") })
}

// List is a field whose flag may be repeated, and adds one value each time.
func List(variable *[]string, usage, help string) Field {
	add := func(value string) error {
		*variable = append(*variable, value)
		return nil
	}
	return New(variable, usage, help, add, func() []string { return *variable })
}

// A Value reads and writes its own text. Its zero value writes none.
type Value[T any] interface {
	*T
	Set(string) error
	String() string
}

// Of is a field whose type is a Value.
func Of[T any, V Value[T]](variable V, usage, help string) Field {
	return New(variable, usage, help, variable.Set, func() []string { return Given(variable.String()) })
}
