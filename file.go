package piaget

import (
	"io"

	"github.com/piaget/piaget/internal/model"
)

// FormatVersion is the version of the model files that this package writes, and the latest it reads.
const FormatVersion = model.FormatVersion

// ErrNoSteps says that something needs the remembered steps, and the model came without them.
var ErrNoSteps = model.ErrNoSteps

func wrapModel(inner *model.Model, err error) (*Model, error) {
	if err != nil {
		return nil, err
	}
	return &Model{inner}, nil
}

// Load reads a model file, and the steps file beside it if that is there and belongs to it.
func Load(path string) (*Model, error) { return wrapModel(model.Load(path)) }

// LoadRules is [Load] without the steps, which explaining, predicting and checking do not need.
func LoadRules(path string) (*Model, error) { return wrapModel(model.LoadRules(path)) }

// Save writes the model to a file, and its remembered steps to the one at [StepsPath]. A failure or a kill
// leaves a pair that belongs together. It replaces only a model or an empty file.
func (m *Model) Save(path string) error { return m.inner.Save(path) }

// CheckSave returns the error that [Model.Save] would give for what is at a path now.
func CheckSave(path string) error { return model.CheckSave(path) }

// StepsPath returns where the steps of the model at a path are kept.
func StepsPath(path string) string { return model.StepsPath(path) }

// Write writes the model's rules and counts as JSON, and none of its steps.
func (m *Model) Write(w io.Writer) error { return m.inner.Write(w) }

// Parse reads what [Model.Write] wrote. The name is for error messages.
func Parse(name string, text []byte) (*Model, error) { return wrapModel(model.Parse(name, text)) }

// WriteSteps writes the remembered steps.
func (m *Model) WriteSteps(w io.Writer) error { return m.inner.WriteSteps(w) }

// WithSteps returns the model with the steps that [Model.WriteSteps] wrote for it.
func (m *Model) WithSteps(text []byte) (*Model, error) { return wrapModel(m.inner.WithSteps(text)) }

// HasSteps reports whether the model has its remembered steps.
func (m *Model) HasSteps() bool { return m.inner.HasSteps() }

// CheckSteps returns an [ErrNoSteps] that says why, if the model lacks its remembered steps.
func (m *Model) CheckSteps() error { return m.inner.CheckSteps() }
