package catalog

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// The columns of a file of snapshots. All but forks are required.
const (
	nameColumn = iota
	createdColumn
	takenColumn
	starsColumn
	forksColumn
)

var snapshotColumns = [...]string{"name", "created_at", "taken_at", "stars", "forks"}

const expectedFile = "name a CSV or Parquet file with the columns name, created_at, taken_at and stars, or a DuckDB database"

var (
	wordBreaks = strings.NewReplacer("_", "", " ", "", "-", "", ".", "")
	fullName   = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)
)

// columnNamed gives the column that a heading stands for, or -1. "Created At" and createdAt are both created_at.
func columnNamed(heading string) int {
	return slices.IndexFunc(snapshotColumns[:], func(column string) bool {
		return strings.EqualFold(wordBreaks.Replace(column), wordBreaks.Replace(strings.TrimSpace(heading)))
	})
}

// snapshotRows is a file's rows as text. They are parsed once all are in, as a later date may tell how to read an earlier one.
type snapshotRows struct {
	header []int // the column at each position, or -1
	rows   []textRow
}

type textRow struct {
	number int
	cells  [len(snapshotColumns)]string
}

func (s *snapshotRows) setHeader(headings []string) error {
	for _, heading := range headings {
		column := columnNamed(heading)
		if column >= 0 && slices.Contains(s.header, column) {
			return fmt.Errorf("it has two columns named %s: remove one", snapshotColumns[column])
		}
		s.header = append(s.header, column)
	}
	var missing []string
	for column, name := range snapshotColumns[:forksColumn] {
		if !slices.Contains(s.header, column) {
			missing = append(missing, name)
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case forksColumn:
		return errors.New("it has no header of a file of snapshots: " + expectedFile)
	}
	return fmt.Errorf("it has no column %s: %s", strings.Join(missing, " or "), expectedFile)
}

func (s *snapshotRows) add(number int, cells []string) error {
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
		return nil
	}
	if len(cells) > len(s.header) {
		return fmt.Errorf("row %d has %d values, but the header has %d: put quotes around a value such as 1,234", number, len(cells), len(s.header))
	}
	row := textRow{number: number}
	for i, cell := range cells {
		if column := s.header[i]; column >= 0 {
			row.cells[column] = strings.TrimSpace(cell)
		}
	}
	// Files that were joined end to end repeat the header.
	if !strings.EqualFold(row.cells[starsColumn], snapshotColumns[starsColumn]) {
		s.rows = append(s.rows, row)
	}
	return nil
}

// snapshotFile is what a file of snapshots holds.
type snapshotFile struct {
	repositories []fileRepository
	snapshots    []fileSnapshot
}

type fileRepository struct {
	ID        string    `db:"id"`
	Name      string    `db:"name"`
	CreatedAt time.Time `db:"created_at"`
}

type fileSnapshot struct {
	RepositoryID string    `db:"repository_id"`
	TakenAt      time.Time `db:"taken_at"`
	Stars        int64     `db:"stars"`
	Forks        *int64    `db:"forks"`
}

func (s *snapshotRows) parse() (*snapshotFile, error) {
	if len(s.rows) == 0 {
		return nil, errors.New("it has a header but no rows: name a file that holds snapshots")
	}
	type moment struct {
		id string
		at time.Time
	}
	type sighting struct {
		row   int
		stars int64
	}
	file, times := &snapshotFile{}, newTimeReader(s.rows)
	isListed, seen := map[string]bool{}, make(map[moment]sighting, len(s.rows))
	for _, row := range s.rows {
		repository, snapshot, err := row.parse(times)
		if err != nil {
			return nil, err
		}
		if !isListed[repository.ID] {
			isListed[repository.ID] = true
			file.repositories = append(file.repositories, repository)
		}
		key := moment{repository.ID, snapshot.TakenAt}
		earlier, isRepeated := seen[key]
		switch {
		case !isRepeated:
			seen[key] = sighting{row.number, snapshot.Stars}
			file.snapshots = append(file.snapshots, snapshot)
		case earlier.stars != snapshot.Stars:
			return nil, fmt.Errorf("rows %d and %d give %s different stars at the same taken_at: remove one, or add the time of day", earlier.row, row.number, repository.Name)
		}
	}
	return file, nil
}

func (row textRow) parse(times *timeReader) (fileRepository, fileSnapshot, error) {
	name, nameErr := parseName(row.cells[nameColumn])
	created, createdErr := times.parse(row.cells[createdColumn])
	taken, takenErr := times.parse(row.cells[takenColumn])
	stars, starsErr := parseCount(row.cells[starsColumn])
	forks, forksErr := parseOptionalCount(row.cells[forksColumn])
	for column, err := range []error{nameErr, createdErr, takenErr, starsErr, forksErr} {
		if err != nil {
			return fileRepository{}, fileSnapshot{}, fmt.Errorf("row %d: %s %.80q %w", row.number, snapshotColumns[column], row.cells[column], err)
		}
	}
	// It stands in until GitHub gives the id. The day tells apart two repositories that have had one name.
	id := "import:" + strings.ToLower(name) + "@" + created.Format(time.DateOnly)
	return fileRepository{id, name, created}, fileSnapshot{id, taken, stars, forks}, nil
}

func parseName(text string) (string, error) {
	name := strings.TrimPrefix(text, "https://github.com/")
	if !fullName.MatchString(name) {
		return "", errors.New("is not a repository's name: write it as owner/name")
	}
	return name, nil
}

// stage fills new_repositories and new_snapshots.
func (f *snapshotFile) stage(ctx context.Context, lease *warehouse.Lease) error {
	if err := stageRows(ctx, lease, "scout.repositories", "new_repositories", f.repositories); err != nil {
		return err
	}
	if err := stageRows(ctx, lease, "scout.repo_snapshots", "new_snapshots", f.snapshots); err != nil {
		return err
	}
	_, err := lease.Exec(ctx, script("import_file"))
	return err
}

func stageRows[T any](ctx context.Context, lease *warehouse.Lease, like, into string, rows []T) error {
	if err := warehouse.Stage(ctx, lease, like, rows); err != nil {
		return err
	}
	_, err := lease.Exec(ctx, "INSERT INTO "+into+" BY NAME FROM staged")
	return err
}
