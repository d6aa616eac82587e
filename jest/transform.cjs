// Jest keys its cache on the whole configuration, which lists the spec files. Without this, each new spec file would
// have every source compiled again.
const swc = require('@swc/jest');

exports.createTransformer = (options) => {
  const transformer = swc.createTransformer(options);
  return {
    ...transformer,
    getCacheKey: (source, file, context) => transformer.getCacheKey(source, file, { ...context, configString: '' }),
  };
};
