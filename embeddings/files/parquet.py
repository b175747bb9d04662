"""Parquet files, whose columns already have names and types."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.sheets import Sheet, check_size, named_sheet


def read_parquet(file: Path) -> Sheet:
    try:
        table = _read_within_limits(file)
        columns = [_as_cells(column) for column in table.columns]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("files.damaged", name=file.name) from error
    return named_sheet(pd.DataFrame(dict(enumerate(columns))).set_axis(table.column_names, axis=1), [])


def _as_cells(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_timestamp(column.type) or pa.types.is_boolean(column.type):
        return column.to_pandas()
    if pa.types.is_integer(column.type):
        return column.to_pandas(integer_object_nulls=True)
    # Through text, so that a float32's 0.1 stays 0.1.
    texts = column.cast(pa.large_string())
    is_number = pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)
    return (texts.cast(pa.float64()) if is_number else texts).to_pandas()


def _read_within_limits(file: Path) -> pa.Table:
    metadata = pq.read_metadata(file)
    check_size(metadata.num_rows, metadata.num_columns, spare_rows=0)
    groups = (metadata.row_group(group) for group in range(metadata.num_row_groups))
    limits.check("table_bytes", sum(group.total_byte_size for group in groups))
    schema = metadata.schema.to_arrow_schema()
    for field in schema:
        if pa.types.is_nested(field.type):
            raise InputError("files.nested_column", column=field.name)
    names = [name for name in schema.names if not name.startswith("__index_level_")]  # pandas' row numbers
    # A repeated text is stored once, so it is measured before it is copied into every row.
    with pq.ParquetFile(file, read_dictionary=names) as parquet:
        table = parquet.read(names)
    size = 0
    for column in table.columns:
        if pa.types.is_dictionary(column.type):
            for chunk in column.chunks:
                lengths = pc.binary_length(chunk.dictionary.cast(pa.large_string()))
                size += pc.sum(lengths.take(chunk.indices)).as_py() or 0
    limits.check("table_bytes", size)
    return table
