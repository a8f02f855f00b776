# Shows Doxygen the headers' plain comments, which speak of several declarations. It reads a whole file at once.
s|\n( *)// |\n\1//! |g
s#//! (NOLINT|IWYU)#// \1#g
# In a class, one that stands by itself opens a section, which is named by its first words.
s|\n  //! ([^.:,\n]*)([^\n]*\n(  //! [^\n]*\n)*\n)|\n  //! @name \1\n  //! \1\2|g
