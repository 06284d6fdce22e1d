// Multiplies two matrices through the C API. Build it with:
//   cc gemm.c $(pkg-config --cflags --libs gpublas-c OpenCL)
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <gpublas/gpublas.h>
#include <stdio.h>
#include <stdlib.h>

static void check_status(gpublas_status status) {
  if (status == GPUBLAS_SUCCESS) return;
  fprintf(stderr, "%s\n", gpublas_get_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  gpublas_queue* q = NULL;
  cl_command_queue command_queue = NULL;
  cl_context context = NULL;
  check_status(gpublas_create_queue(&q));
  check_status(gpublas_get_opencl_queue(q, &command_queue));
  clGetCommandQueueInfo(command_queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void*)&context, NULL);

  // A is 2 x 3, B is 3 x 2, and C follows them in the same buffer.
  float values[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  const gpublas_matrix a = gpublas_row_major(gpublas_buffer(GPUBLAS_FLOAT, buffer, 0), 2, 3, 3),
                       b = gpublas_row_major(gpublas_buffer(GPUBLAS_FLOAT, buffer, 6), 3, 2, 2),
                       c = gpublas_row_major(gpublas_buffer(GPUBLAS_FLOAT, buffer, 12), 2, 2, 2);
  check_status(gpublas_gemm(q, gpublas_number(1), a, b, gpublas_number(0), c, NULL));

  const cl_int status =
      clEnqueueReadBuffer(command_queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  printf("gpublas %s: C = [%g %g; %g %g]\n", GPUBLAS_VERSION_STRING, values[12], values[13], values[14],
         values[15]);
  clReleaseMemObject(buffer);
  gpublas_release_queue(q);
  return status == CL_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
