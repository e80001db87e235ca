// Package safefile replaces files whole or not at all.
package safefile

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Write is [os.WriteFile], except that a failure or a kill leaves the old file as it was. Like that,
// it follows links, keeps an old file's permissions and gives a new one the user's usual ones.
func Write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() { // such as /dev/null, which must not be replaced
		return os.WriteFile(path, data, 0o666)
	}
	var mode *fs.FileMode
	if exists {
		mode = new(old.Mode().Perm())
	}
	return replace(path, data, mode)
}

// WritePrivate is [Write] for a file that only its owner may read, whatever the umask or an old file's
// permissions. It replaces a link instead of following it, and removes any drafts that a kill left behind.
func WritePrivate(path string, data []byte) error {
	removeDrafts(path)
	return replace(path, data, new(fs.FileMode(0o600)))
}

// Remove removes a file if it is there, and any drafts of it.
func Remove(path string) error {
	removeDrafts(path)
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// replace writes a draft, and renames it. A nil mode is the user's usual one.
func replace(path string, data []byte, mode *fs.FileMode) error {
	draft := filepath.Join(filepath.Dir(path), draftPrefix(path)+rand.Text())
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, *cmp.Or(mode, new(fs.FileMode(0o666))))
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	if mode != nil {
		err = f.Chmod(*mode) // the umask may have taken from it
	}
	if err == nil {
		_, err = f.Write(data)
	}
	if err := cmp.Or(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(draft, path)
}

// draftPrefix starts the names of a file's drafts. It is short however long the file's name is.
func draftPrefix(path string) string {
	sum := sha256.Sum256([]byte(filepath.Base(path)))
	return fmt.Sprintf(".piaget-%x-", sum[:8])
}

// removeDrafts ignores errors, since a draft that stays does no harm to the file.
func removeDrafts(path string) {
	folder, prefix := filepath.Dir(path), draftPrefix(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
