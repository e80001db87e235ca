package model

// Two files cannot be replaced at once. So the steps file first gains the new steps beside the old, then
// the model file is replaced, and then the old steps go. At every moment the model finds its own.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/piaget/piaget/internal/safefile"
)

// Save writes the model to a file, and its steps to [StepsPath], which only their owner may read.
// A failure or a kill leaves the old pair or the new. It replaces only what [CheckSave] allows.
func (m *Model) Save(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // such as /dev/null, which has nothing beside it
		return m.writeTo(path)
	}
	s, err := m.prepareSave(path)
	if err == nil {
		err = s.commit()
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w; any earlier model there is unchanged", path, cmp.Or(errors.Unwrap(err), err))
	}
	if err := s.dropOldSteps(); err != nil {
		return fmt.Errorf("saved %s, but the earlier model's steps are still in %s: %w", path, s.stepsPath, err)
	}
	return nil
}

func (m *Model) writeTo(device string) error {
	var text bytes.Buffer
	if err := m.Write(&text); err != nil {
		return err
	}
	return safefile.Write(device, text.Bytes())
}

// CheckSave returns an error if saving a model to a path would replace anything but a model, a steps
// file or an empty file.
func CheckSave(path string) error {
	_, _, err := readReplaced(path)
	return err
}

// readReplaced returns the steps file that a save would replace, and the digest in the model file.
func readReplaced(path string) (steps []byte, digest string, err error) {
	const remedy = "choose another name, or remove it first"
	text, err := readModelFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	var header fileHeader
	json.Unmarshal(text, &header) // a damaged model is known by its start
	if len(text) > 0 && header.Version < 1 && !bytes.HasPrefix(text, []byte("{"+versionKey+":")) {
		return nil, "", fmt.Errorf("the file there is not a piaget model; %s", remedy)
	}
	steps, err = readStepsFile(StepsPath(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", fmt.Errorf("%v, and the model's steps would replace it; %s", err, remedy)
	}
	return steps, header.StepsDigest, nil
}

// A save replaces a model file and its steps file.
type save struct {
	path, stepsPath      string
	rules                []byte
	oldRecord, newRecord []byte // or nil
}

func (m *Model) prepareSave(path string) (*save, error) {
	steps, oldDigest, err := readReplaced(path)
	if err != nil {
		return nil, err
	}
	record, digest, err := m.stepsRecord()
	if err != nil {
		return nil, err
	}
	rules, err := json.Marshal(m.file(digest))
	if err != nil {
		return nil, err
	}
	s := &save{path: path, stepsPath: StepsPath(path), rules: append(rules, '\n'), oldRecord: findRecord(steps, oldDigest), newRecord: record}
	if !m.HasSteps() { // they stay if they are there
		s.newRecord = findRecord(steps, digest)
	}
	return s, nil
}

func (s *save) commit() error {
	if err := s.addNewSteps(); err != nil {
		return err
	}
	err := s.replaceRules()
	if err != nil {
		s.putSteps(s.oldRecord) // if this fails too, the old model still finds its steps
	}
	return err
}

func (s *save) addNewSteps() error { return s.putSteps(s.newRecord, s.oldRecord) }

func (s *save) replaceRules() error { return safefile.Write(s.path, s.rules) }

func (s *save) dropOldSteps() error {
	if s.oldRecord == nil {
		return nil
	}
	return s.putSteps(s.newRecord)
}

func (s *save) putSteps(records ...[]byte) error {
	if text := stepsFile(records...); text != nil {
		return safefile.WritePrivate(s.stepsPath, text)
	}
	return safefile.Remove(s.stepsPath)
}
