package experiment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/sync/errgroup"

	"github.com/piaget/piaget/internal/safefile"
)

const (
	// storeFormat is the version of the stored replications and of results.json.
	storeFormat = 1
	storesName  = "replications"
	designName  = "experiment.toml"
)

// A Store is a folder that holds a design, copies of its world files, and its finished replications.
//
// It is named by a fingerprint of all that decides a replication, this program included, so results
// of different designs or builds never meet. Several processes may fill one store at once.
type Store struct {
	dir, fingerprint, build string
	design                  Design // its world files are relative to dir
	worldFiles              map[string][]byte
}

// Open returns the design's store under dir, and makes it if need be. A faulty design makes nothing,
// and nor does a folder in which [Results.Write] would replace someone else's files.
func Open(dir string, d Design) (*Store, error) {
	s, err := newStore(d)
	if err != nil {
		return nil, err
	}
	if err := checkFolder(dir, true); err != nil {
		return nil, err
	}
	if s.dir, err = filepath.Abs(filepath.Join(dir, storesName, s.fingerprint)); err != nil {
		return nil, err
	}
	for name, text := range s.worldFiles {
		if err := writeFile(filepath.Join(s.dir, name), text); err != nil {
			return nil, err
		}
	}
	return s, writeFile(filepath.Join(s.dir, designName), s.design.toml())
}

// Join returns the store at another's [Store.Dir], for a process that shares the work.
func Join(dir string) (*Store, error) {
	d, err := Load(filepath.Join(dir, designName))
	if err != nil {
		return nil, err
	}
	s, err := newStore(d)
	if err != nil {
		return nil, err
	}
	s.dir = dir
	if filepath.Base(dir) != s.fingerprint {
		return nil, fmt.Errorf("%s was made by another build of piaget, or its files have changed; start the experiment again", dir)
	}
	return s, nil
}

func newStore(d Design) (s *Store, err error) {
	s = &Store{worldFiles: map[string][]byte{}}
	if s.design, err = d.complete(); err != nil {
		return nil, err
	}
	if s.build, err = buildHash(); err != nil {
		return nil, fmt.Errorf("this program cannot be read, to tell its results from another build's: %w", err)
	}
	for i, task := range s.design.tasks() {
		if task.isFile() {
			name := taskKeys[i] + "/" + filepath.Base(task.World)
			if s.worldFiles[name], err = os.ReadFile(task.World); err != nil {
				return nil, err
			}
			task.World = name
		}
	}
	// What only the report reads is left out, so that adding replications keeps those already run.
	decisive := s.design
	decisive.Title = ""
	decisive.Replications = 0
	decisive.TwoTailed = false
	decisive.Published = nil
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %q %q", storeFormat, s.build, decisive.toml(), s.worldFiles))
	s.fingerprint = fmt.Sprintf("%x", sum[:8])
	return s, nil
}

// buildHash is the SHA-256 of the running program. A version would miss changes not yet committed.
var buildHash = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	return fmt.Sprintf("%x", sha256.Sum256(program)), err
})

func (d Design) toml() []byte {
	text, _ := toml.Marshal(d) // it fails only on types that a Design does not hold
	return text
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return safefile.Write(path, data)
}

// Dir returns the store's own folder.
func (s *Store) Dir() string { return s.dir }

// Others counts the stores beside this one: those of other designs or builds.
func (s *Store) Others() int {
	entries, _ := os.ReadDir(filepath.Dir(s.dir))
	return len(slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() || e.Name() == s.fingerprint }))
}

// Missing returns the numbers, from 1, of the replications that are not stored whole.
func (s *Store) Missing() (numbers []int) {
	os.ReadDir(s.dir) // an NFS client would otherwise go by its memory of which files were absent
	for number := 1; number <= s.design.Replications; number++ {
		if _, err := s.load(number); err != nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Run runs some replications on every core, and stores each as it ends. It then calls stored, if that
// is not nil, from any goroutine. It stops at the first error, or when ctx is done.
func (s *Store) Run(ctx context.Context, numbers []int, stored func()) error {
	d := s.design
	for _, task := range d.tasks() {
		if task.isFile() {
			task.World = filepath.Join(s.dir, task.World)
		}
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, number := range numbers {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			courses, err := d.replicate(running, number)
			if err == nil {
				err = s.save(number, courses)
			}
			if err == nil && stored != nil {
				stored()
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// A record is one replication's file.
type record struct {
	label
	Courses [3]course `json:"conditions"`
}

// A label says what a record is, should its file be moved.
type label struct {
	Format      int    `json:"format"`
	Fingerprint string `json:"fingerprint"`
	Number      int    `json:"replication"`
}

func (s *Store) label(number int) label { return label{storeFormat, s.fingerprint, number} }

func (s *Store) path(number int) string { return filepath.Join(s.dir, fmt.Sprint(number, ".json")) }

func (s *Store) save(number int, courses [3]course) error {
	text, err := json.Marshal(record{s.label(number), courses})
	if err != nil {
		return fmt.Errorf("replication %d: %w", number, err)
	}
	return safefile.Write(s.path(number), append(text, '\n'))
}

func (s *Store) load(number int) (r record, err error) {
	text, err := os.ReadFile(s.path(number))
	if err != nil {
		return r, err
	}
	whole := json.Unmarshal(text, &r) == nil && r.label == s.label(number)
	for i, task := range s.design.conditionTasks() {
		whole = whole && len(r.Courses[i].Scores) == len(s.design.testPoints(task))
	}
	if !whole {
		return r, fmt.Errorf("%s is damaged, or is not this experiment's; run it again", s.path(number))
	}
	return r, nil
}
