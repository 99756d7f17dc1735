package config

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hubtally/hubtally/internal/scratch"
)

// MaxTextBytes is the most that ReadText accepts.
const MaxTextBytes = 1 << 20

// ReadText reads what a user saved or piped, in UTF-8 or, with a byte-order mark, UTF-16. Every line
// comes back ending in a line feed.
func ReadText(r io.Reader) (string, error) { return ReadTextUpTo(r, MaxTextBytes) }

// ReadTextUpTo is ReadText with a limit in bytes.
func ReadTextUpTo(r io.Reader, limit int) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(text) > limit {
		return "", fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// ReadTextFile is ReadText for a file, with a limit in bytes.
func ReadTextFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ReadTextUpTo(file, limit)
}

// ReplaceFile writes a file in one step, so that a crash or a full disk leaves the old one whole.
func ReplaceFile(path string, content []byte, mode os.FileMode) error {
	scratch.Sweep(filepath.Dir(path))
	folder, err := scratch.New(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Remove()
	draft, err := os.Create(filepath.Join(folder.Path, "draft"))
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err := cmp.Or(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
