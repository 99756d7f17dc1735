package catalog

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

// Manifest is what a paper must state about an exported file.
type Manifest struct {
	Version    string    `json:"version"`
	ExportedAt time.Time `json:"exported_at"`
	AsOf       time.Time `json:"as_of,omitzero"`
	File       DataFile  `json:"file"`
	// Filters has the values of each flag that picked, ordered or cut the rows.
	Filters    map[string][]string `json:"filters"`
	Sample     *Drawing            `json:"sample"`
	Population Origin              `json:"population"`
	Caveats    []string            `json:"caveats"`
}

// DataFile identifies an exported file. Name has no folder, since a manifest gets published.
type DataFile struct {
	Name   string `json:"name"`
	Rows   int64  `json:"rows"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// ManifestPath is where the manifest of a data file lies.
func ManifestPath(dataPath string) string { return dataPath + ".manifest.json" }

// WriteBeside fills in the data file's name, size and hash, and saves the manifest next to it.
func (m Manifest) WriteBeside(dataPath string) error {
	data, err := os.Open(dataPath)
	if err != nil {
		return err
	}
	defer data.Close()
	hash := sha256.New()
	m.File.Bytes, err = io.Copy(hash, data)
	if err != nil {
		return err
	}
	m.File.Name, m.File.SHA256 = filepath.Base(dataPath), hex.EncodeToString(hash.Sum(nil))
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // so that stars:>100 can be copied from it
	if err := encoder.Encode(m); err != nil {
		return err
	}
	return config.ReplaceFile(ManifestPath(dataPath), text.Bytes(), 0o600)
}
