SELECT schema_name, table_name, r.kind, r.comment AS relation_comment, c.column_name, c.data_type, c.comment
FROM (
    SELECT database_name, schema_name, table_name, 'table' AS kind, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, 'view', comment FROM duckdb_views() WHERE NOT internal
) r
JOIN duckdb_columns() c USING (database_name, schema_name, table_name)
WHERE database_name = current_database()
ORDER BY schema_name <> 'main', schema_name, table_name, c.column_index
