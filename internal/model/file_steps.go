package model

// The steps file, which holds what a model remembers of its log. It is a header line and then a record,
// which the model file names by its digest. While a model is being replaced there are two records.

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/piaget/piaget/gist"
)

const (
	stepsHeader = `{"piaget_steps":2}`
	stepsSuffix = ".steps"
)

// ErrNoSteps says that a model was read without the steps that it remembers.
var ErrNoSteps = errors.New("the model's steps are not at hand")

// detachedSteps stand for the steps of a model that was read without them.
type detachedSteps struct {
	digest  string
	summary Summary
	cause   error // wraps ErrNoSteps
}

type stepsRecord struct {
	Memory memoryFile `json:"memory"`
	// Gist is the model's, with its trials.
	Gist *gist.Gist `json:"gist,omitempty"`
}

// HasSteps reports whether the model has the steps that it remembers, which learning and a first plan need.
func (m *Model) HasSteps() bool { return m.detached == nil }

// CheckSteps returns nil if the model has its steps, and otherwise [ErrNoSteps] with the cause.
func (m *Model) CheckSteps() error {
	if m.HasSteps() {
		return nil
	}
	return m.detached.cause
}

// StepsPath returns where [Model.Save] puts the steps of a model file: beside it, or beside what it links to.
func StepsPath(path string) string {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path + stepsSuffix
	}
	target, _ := filepath.EvalSymlinks(path) // a broken link is replaced
	return cmp.Or(target, path) + stepsSuffix
}

// WriteSteps writes the steps that the model remembers. They are rows of the log, and as private as that is.
func (m *Model) WriteSteps(w io.Writer) error {
	if err := m.CheckSteps(); err != nil {
		return err
	}
	record, _, err := m.stepsRecord()
	if err != nil {
		return err
	}
	_, err = w.Write(stepsFile(record))
	return err
}

// WithSteps returns the model with what [Model.WriteSteps] wrote. It refuses the steps of any other model.
func (m *Model) WithSteps(text []byte) (*Model, error) {
	if m.HasSteps() {
		return m, nil
	}
	line := findRecord(text, m.detached.digest)
	if line == nil {
		return nil, errors.New("it belongs to another model, or is damaged")
	}
	var record stepsRecord
	if err := json.Unmarshal(line, &record); err != nil {
		return nil, err
	}
	memory, err := record.Memory.table(Sizes(m.Vocabularies), m.Laws, m.Steps)
	if err == nil {
		err = record.Memory.addTexts(memory, m.Data)
	}
	if err != nil {
		return nil, err
	}
	with := *m
	with.Memory = memory
	with.Gist = record.Gist
	with.summary = &m.detached.summary
	with.detached = nil
	return &with, nil
}

// withStepsBeside returns the model with the steps beside its file, or else with the reason why it has none.
func (m *Model) withStepsBeside(path string) *Model {
	var cause error
	for _, stepsPath := range []string{path + stepsSuffix, StepsPath(path)} { // both files may be links
		text, err := readStepsFile(stepsPath)
		if err != nil {
			cause = err
			continue
		}
		with, err := m.WithSteps(text)
		if err == nil {
			return with
		}
		cause = fmt.Errorf("%s: %w", stepsPath, err)
	}
	without := *m
	without.detached = &detachedSteps{m.detached.digest, m.detached.summary, fmt.Errorf("%w (%v)", ErrNoSteps, cause)}
	return &without
}

// readStepsFile reads no more than the start of a file that is neither empty nor a steps file.
func readStepsFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	foreign := fmt.Errorf("%s is not a piaget steps file", path)
	if !info.Mode().IsRegular() {
		return nil, foreign
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text bytes.Buffer
	if _, err := text.ReadFrom(io.LimitReader(file, int64(len(stepsHeader)))); err != nil {
		return nil, err
	}
	if text.Len() > 0 && text.String() != stepsHeader {
		return nil, foreign
	}
	_, err = text.ReadFrom(file)
	return text.Bytes(), err
}

// stepsRecord returns the model's record and its digest, or only the digest if the steps are detached.
func (m *Model) stepsRecord() (record []byte, digest string, err error) {
	if !m.HasSteps() {
		return nil, m.detached.digest, nil
	}
	memory, err := newMemoryFile(m.Memory)
	if err != nil {
		return nil, "", err
	}
	record, err = json.Marshal(stepsRecord{memory, m.Gist})
	return record, digestOf(record), err
}

func digestOf(record []byte) string { return fmt.Sprintf("%x", sha256.Sum256(record)) }

// findRecord returns the record of a steps file that has a digest, or nil.
func findRecord(text []byte, digest string) []byte {
	for line := range bytes.Lines(text) {
		if record := bytes.TrimSpace(line); digestOf(record) == digest {
			return record
		}
	}
	return nil
}

// stepsFile returns a file of the records that are not nil, or nil if there are none.
func stepsFile(records ...[]byte) []byte {
	var text []byte
	for _, record := range records {
		if record == nil {
			continue
		}
		if text == nil {
			text = []byte(stepsHeader + "\n")
		}
		text = append(append(text, record...), '\n')
	}
	return text
}
