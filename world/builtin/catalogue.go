// Package builtin holds the worlds that come with piaget, and opens a world by its name.
package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/command"
	"github.com/piaget/piaget/world/gym"
	"github.com/piaget/piaget/world/internal/cat"
	"github.com/piaget/piaget/world/mealy"
	"github.com/piaget/piaget/world/pomdp"
	"github.com/piaget/piaget/world/random"
	"github.com/piaget/piaget/world/squad"
)

// An Entry is a built-in world's line in the catalogue.
type Entry struct {
	Name, Summary string

	open func(settings string) (world.World, error)
}

var catalogue = []Entry{
	{"flip", "Two hidden sides; the output tells only whether the side changed",
		fixed(func() (world.World, error) { return Flip().World(flipDescription) })},
	{"hyper-flip", "Flip with four states in two rows, where one hidden bit still suffices",
		fixed(func() (world.World, error) { return HyperFlip().World(hyperFlipDescription) })},
	{"drink-machine", "Drink machines that hide whether they work and whether they hold a coin",
		fixed(func() (world.World, error) { return newDrinkMachine(), nil })},
	{"random", "A generated world, set in its name: random:determinism=0.8,seed=3", openRandom},
	{"squad", "A squad must reach and defeat a faster opponent: squad:scenario=far", squad.Open},
	{"cat", "Catch a cat that takes fright, or push a block: cat:scenario=push", cat.Open},
}

// Catalogue lists the built-in worlds.
func Catalogue() []Entry { return slices.Clone(catalogue) }

// fileReaders open the worlds that are files, by their endings in lower case.
var fileReaders = map[string]func(path string) (world.World, error){
	".dot":   openMachine,
	".gv":    openMachine,
	".pomdp": openProcess,
}

func fileReader(name string) func(path string) (world.World, error) {
	return fileReaders[strings.ToLower(filepath.Ext(name))]
}

// IsFile reports whether [Open] takes a name as the path of a file.
func IsFile(name string) bool { return fileReader(name) != nil && !strings.HasPrefix(name, gym.Prefix) }

// Open returns a new world, to be released with [world.Close]. The name is that of a built-in one,
// with any settings after a colon, or "gym:" and a name that [gym.Open] takes,
// or the path of a Mealy machine's .dot or .gv file or of a .POMDP file.
func Open(name string) (world.World, error) {
	if id, ok := strings.CutPrefix(name, gym.Prefix); ok {
		w, err := gym.Open(context.Background(), id, command.Options{})
		if err != nil {
			return nil, err
		}
		return w, nil
	}
	if IsFile(name) {
		return fileReader(name)(name)
	}
	base, settings, _ := strings.Cut(name, ":")
	var known []string
	for _, entry := range catalogue {
		if entry.Name == base {
			w, err := entry.open(settings)
			if err != nil {
				return nil, fmt.Errorf("world %s: %w", base, err)
			}
			return w, nil
		}
		known = append(known, entry.Name)
	}
	return nil, fmt.Errorf("unknown world %q; use %s, gym:ID, or the path of a .dot or .POMDP file", name, strings.Join(known, ", "))
}

// fixed makes the opener of a world that has no settings.
func fixed(open func() (world.World, error)) func(string) (world.World, error) {
	return func(settings string) (world.World, error) {
		if settings != "" {
			return nil, errors.New("it has no settings; leave out the colon and what follows")
		}
		return open()
	}
}

func openRandom(list string) (world.World, error) {
	settings, err := random.ParseSettings(list)
	if err != nil {
		return nil, err
	}
	return random.New(settings)
}

func openMachine(path string) (world.World, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	machine, err := mealy.ParseDOT(path, text)
	if err != nil {
		return nil, err
	}
	w, err := machine.World(world.Description{
		Actions: "The inputs of a Mealy machine.",
		Sensors: "output is the machine's answer. Its state is hidden.",
		Source:  path,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return w, nil
}

func openProcess(path string) (world.World, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	process, err := pomdp.Parse(path, file)
	if err != nil {
		return nil, err
	}
	return process.World(path), nil
}
