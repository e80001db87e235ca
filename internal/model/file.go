package model

// The model file, which holds rules and counts. docs/model-file.md describes it.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/payload"
	"github.com/piaget/piaget/rule"
)

// FormatVersion is the version of the model files that this package writes, and the latest it reads.
const FormatVersion = 2

const versionKey = `"piaget_model"`

type fileHeader struct {
	Version int `json:"piaget_model"`
	// StepsDigest identifies the steps that belong to the model.
	StepsDigest string `json:"steps_sha256,omitempty"`
}

// rulesFile is what every format holds.
type rulesFile struct {
	Layout   experience.Layout `json:"layout"`
	Settings Settings          `json:"settings"`
	Steps    int               `json:"steps"`
	Symbols  [][]string        `json:"symbols"`
	hidden.Theory
	Laws    *measure.Laws       `json:"laws,omitempty"`
	Data    *payload.Rules      `json:"data,omitempty"`
	Endings []ending.Invariant  `json:"endings,omitempty"`
	Task    Task                `json:"task,omitzero"`
	Policy  *Policy             `json:"policy,omitempty"`
	Gists   []*gist.Gist        `json:"gists,omitempty"`
	Names   []explain.GivenName `json:"names,omitempty"`
}

type modelFile struct {
	fileHeader
	rulesFile
	Census   Census            `json:"census"`
	Summary  Summary           `json:"summary"`
	Accepted []rule.Acceptance `json:"accepted,omitempty"`
	Tested   *rule.Tested      `json:"tested,omitempty"`
}

// Write writes the model's rules and counts as JSON. [Model.WriteSteps] writes the steps that it remembers.
func (m *Model) Write(w io.Writer) error {
	_, digest, err := m.stepsRecord()
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(m.file(digest))
}

func (m *Model) file(stepsDigest string) modelFile {
	rules := rulesFile{Layout: m.Layout, Settings: m.Settings, Steps: m.Steps, Task: m.Task, Policy: m.Policy, Theory: *m.Theory, Laws: m.Laws, Data: m.Data, Endings: m.Endings}
	rules.Names = m.Names
	if m.Gist != nil {
		rules.Gists = []*gist.Gist{m.Gist.WithoutTrials()}
	}
	for _, vocabulary := range m.Vocabularies {
		rules.Symbols = append(rules.Symbols, vocabulary.Symbols())
	}
	return modelFile{fileHeader{FormatVersion, stepsDigest}, rules, m.Census, m.Summary(), m.Accepted, m.Tested}
}

// Load reads a model file, and the steps file beside it if that is there and belongs to it.
// [Model.CheckSteps] tells whether it was.
func Load(path string) (*Model, error) {
	m, err := LoadRules(path)
	if err != nil || m.HasSteps() {
		return m, err
	}
	return m.withStepsBeside(path), nil
}

// LoadRules reads a model file alone.
func LoadRules(path string) (*Model, error) {
	text, err := readModelFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

func readModelFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// A log of many gigabytes, given in a model's place, is not read to its end.
	const telling = 16 << 20
	var text bytes.Buffer
	_, err = text.ReadFrom(io.LimitReader(file, telling))
	if err == nil && bytes.Contains(text.Bytes(), []byte(versionKey)) {
		_, err = text.ReadFrom(file)
	}
	return text.Bytes(), err
}

// Parse reads what [Model.Write] wrote. The name is for error messages. The model can be explained, and
// can predict and check; [Model.WithSteps] gives it back the steps that learning and planning need.
func Parse(name string, text []byte) (*Model, error) {
	const remedy = "restore it from a copy, or learn it again"
	var header fileHeader
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(text, &header); {
	case bytes.HasPrefix(text, []byte(stepsHeader)):
		return nil, fmt.Errorf("%s holds a model's steps: give the model file beside it", name)
	case errors.As(err, &syntax) && bytes.Contains(text, []byte(versionKey)):
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: the model is damaged (%v, at byte %d): %s", name, line, err, syntax.Offset, remedy)
	case err != nil || header.Version < 1:
		return nil, fmt.Errorf("%s is not a piaget model: give a file that `piaget learn -o` wrote", name)
	case header.Version > FormatVersion:
		return nil, fmt.Errorf("%s has model format %d, and this piaget reads up to %d: upgrade piaget", name, header.Version, FormatVersion)
	}
	decode := decodeModel
	if header.Version == 1 {
		decode = decodeFormat1
	}
	m, err := decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s: the model is damaged (%v): %s", name, err, remedy)
	}
	return m, nil
}

func decodeModel(text []byte) (*Model, error) {
	var file modelFile
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	return file.decode()
}

// decode checks the file, and returns it as a model that lacks its steps.
func (file *modelFile) decode() (*Model, error) {
	m, err := file.model()
	if err != nil {
		return nil, err
	}
	if len(file.Census.Columns) != len(m.Vocabularies) || !file.Summary.fits(m) || !file.Census.Waits.Valid(Sizes(m.Vocabularies)) {
		return nil, errors.New("its counts do not fit its columns")
	}
	m.Census, m.Accepted = file.Census, file.Accepted
	m.Tested = file.Tested
	m.detached = &detachedSteps{digest: file.StepsDigest, summary: file.Summary, cause: ErrNoSteps}
	return m, nil
}

// model checks the rules, and returns them as a model with an empty memory.
func (f *rulesFile) model() (*Model, error) {
	if err := errors.Join(f.Layout.Validate(), f.Settings.Validate()); err != nil {
		return nil, err
	}
	if len(f.Symbols) != len(f.Layout.Columns()) {
		return nil, errors.New("there is not one list of symbols for each column")
	}
	m := &Model{Layout: f.Layout, Settings: f.Settings, Theory: &f.Theory, Laws: f.Laws, Data: f.Data, Endings: f.Endings, Steps: f.Steps, Task: f.Task, Policy: f.Policy}
	m.Names = f.Names
	m.Memory = &experience.Table{Columns: make([][]experience.Value, len(f.Symbols))}
	if len(f.Gists) > 1 {
		return nil, errors.New("it holds more than one gist")
	} else if len(f.Gists) == 1 {
		m.Gist = f.Gists[0]
	}
	var sizes []int
	for _, symbols := range f.Symbols {
		vocabulary := experience.NewVocabulary(symbols)
		if vocabulary.Len() != len(symbols) {
			return nil, errors.New("a column's symbols are empty, repeated or too many")
		}
		m.Vocabularies, sizes = append(m.Vocabularies, vocabulary), append(sizes, len(symbols))
	}
	inputs := len(f.Layout.Inputs)
	err := errors.Join(m.Theory.Link(sizes[:inputs], sizes[inputs:], m.Laws.DerivedInputs()+len(m.Data.AllGuards())), m.Data.Validate(sizes), ending.Validate(m.Endings, sizes[inputs:]))
	if err == nil {
		err = m.Policy.link(m)
	}
	if err == nil && m.Laws != nil {
		err = m.Laws.Validate(sizes, len(m.Theory.Elements))
	}
	return m, err
}
