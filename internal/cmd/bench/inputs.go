package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/pprof/profile"
	"github.com/klauspost/compress/zstd"

	"proflens/fixtures"
)

const writeCommand = "--write-input"

// input returns the path of a generated input, which a child process writes when it is first wanted.
func (b *bench) input(name string) string {
	path := filepath.Join(b.dir, name)
	if _, err := os.Stat(path); err != nil {
		b.run(must(os.Executable()), writeCommand, name, path)
	}
	return path
}

func writeInput(name, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	shape := fixtures.Shape{Samples: 200_000, Functions: 60_000, Seed: 1}
	// A recording in text meets the same stacks again and again.
	recurring := fixtures.Shape{Samples: 5_000, Functions: 10_000, Seed: 1}
	switch name {
	case "perf-script":
		_, err = fixtures.WritePerfScript(w, fixtures.Generate(recurring), 500<<20)
	case "folded":
		_, err = fixtures.WriteFolded(w, fixtures.Generate(recurring), 200<<20)
	case completeEvents, eventsWithArgs, pairedEvents:
		err = writeTrace(w, name)
	case "recording":
		err = writeRecording(w)
	case "small":
		err = fixtures.Generate(fixtures.Shape{Samples: 2_750, Functions: 1_000, Seed: 1}).Write(w)
	case "after":
		shape.Run, shape.Regress = 1, true
		err = fixtures.Generate(shape).Write(w)
	case "renamed":
		shape.Run, shape.Regress = 1, true
		err = withLeafRenamed(fixtures.Generate(shape)).Write(w)
	case "huge":
		shape.Samples *= 10
		err = fixtures.Generate(shape).Write(w)
	default:
		err = fixtures.Generate(shape).Write(w)
	}
	return errors.Join(err, w.Flush(), file.Close())
}

// withLeafRenamed gives the function that regresses another name, so that each side of a comparison lacks one.
func withLeafRenamed(p *profile.Profile) *profile.Profile {
	for _, f := range p.Function {
		f.Name, f.SystemName = strings.Replace(f.Name, "6Verify", "7Certify", 1), strings.Replace(f.SystemName, "6Verify", "7Certify", 1)
	}
	return p
}

// writeRecording writes ten minutes of 16 threads, which would take 2 GB without compression.
func writeRecording(w io.Writer) error {
	packed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return err
	}
	return errors.Join(fixtures.Recording(packed, 600, 16), packed.Close())
}

// given returns the file that a variable names, or else a generated input.
func (b *bench) given(variable, input string) string {
	if path := os.Getenv(variable); path != "" {
		return path
	}
	return b.input(input)
}
