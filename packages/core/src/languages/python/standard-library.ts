import { words } from '../tree-sitter/import-rules';

/**
 * Modules that touch no file of their own accord, keep no register of subclasses, and call no method by name
 * beyond `protocolMethods`. Any other module is assumed to do all three.
 */
export const plainModules = words(`
  __future__ abc array asyncio base64 binascii bisect calendar cmath collections contextlib contextvars copy csv
  dataclasses datetime decimal difflib enum errno fnmatch fractions functools gc hashlib heapq hmac ipaddress
  itertools json keyword locale math numbers operator platform pprint queue random re reprlib secrets statistics
  string struct sys textwrap threading time traceback types typing typing_extensions unicodedata unittest uuid
  warnings weakref zlib pytest mock`);

/** Like `plainModules`, except that they open the files that they are told to. */
export const fileModules = words(`
  bz2 codecs configparser filecmp fileinput glob gzip io linecache logging lzma mmap os pathlib shutil stat tarfile
  tempfile tomllib zipfile`);

/** What those modules and the built-in functions call on the objects that they are given. */
export const protocolMethods = words(`
  acquire aclose add append as_integer_ratio asend athrow bit_length clear close conjugate copy create_module
  decode denominator discard dst emit encode exec_module extend fileno filter find_module find_spec flush format
  fromutc get get_source handle imag insert invalidate_caches is_set isatty items keys level load_module locked mro
  name numerator pop put read read1 readable readinto readline readlines real release remove seek seekable send
  setdefault tell throw truncate tzname update utcoffset values writable write writelines`);

/** They may run any file of the workspace. */
export const spawns =
  /^(subprocess|pty|sh|plumbum|pexpect|invoke|docker|testcontainers)\b|^os\.(system|popen|exec|spawn|posix_spawn)|^asyncio\.(create_subprocess|subprocess)/;

/** They import modules that the code does not name: by convention, from data, or from a path. */
export const importsAnything =
  /^(airflow|alembic|celery|dill|django|doctest|entrypoints|gunicorn|hydra|imp|joblib|pkg_resources|pkgutil|pluggy|pydoc|runpy|scrapy|stevedore|zipimport)\b|^importlib(?!\.resources)|^(pickle\.(load|Unpickler)\b|logging\.config|unittest\..*[Ll]oader|pytest\.main)|^builtins\.(exec|compile|__import__)$/;

/** They return the function or class that they decorate, or a wrapper, and neither call nor register it. */
export const deferringDecorators =
  /^(builtins\.(staticmethod|classmethod|property)|abc\.abstract\w+|contextlib\.\w*contextmanager|dataclasses\.dataclass|functools\.(cache|cached_property|lru_cache|singledispatch|total_ordering|wraps)|typing(_extensions)?\.(final|overload|override|runtime_checkable|no_type_check|deprecated)|pytest\.(fixture|mark\..*))$/;

export const builtinNames = words(`
  ArithmeticError AssertionError AttributeError BaseException DeprecationWarning Exception IndexError KeyError
  LookupError NotImplemented NotImplementedError OSError RuntimeError TypeError UserWarning ValueError Warning bool
  bytearray bytes classmethod complex dict float frozenset int list object property set staticmethod str tuple type`);
