package metric

// IsEmpty reports whether a model is known to have no rows at all, as when its stream is not synced.
// Asking its table takes a fraction of the time in which DuckDB would plan the view.
func (s *Snapshot) IsEmpty(m *Model) (bool, error) {
	if m.rowsFrom == "" || s.SQL != duckDB {
		return false, nil
	}
	if hasRows, isKnown := s.hasRows[m.rowsFrom]; isKnown {
		return !hasRows, nil
	}
	rows, err := s.Select("SELECT 1 FROM " + m.rowsFrom + " LIMIT 1")
	if err != nil {
		return false, err
	}
	s.hasRows[m.rowsFrom] = len(rows) > 0
	return len(rows) == 0, nil
}

// selectUnlessEmpty runs a query over a model, or gives no rows if that has none.
func (s *Snapshot) selectUnlessEmpty(m *Model, sql string) ([][]any, error) {
	if isEmpty, err := s.IsEmpty(m); isEmpty || err != nil {
		return nil, err
	}
	return s.Select(sql)
}
